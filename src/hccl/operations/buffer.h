#pragma once

#include "hccl/operations/elements.h"
#include "runtime/state/task.h"

namespace foothill::hccl {

// The device memory that one argument stands for: one part, or one for each rank.
class Buffer {
 public:
  using Counts = std::vector<uint64_t>;

  // No memory at all.
  Buffer() = default;
  // Parts of so many elements, at the displacements or else end to end. Unless all are empty, they
  // must lie in the allocation that the address points into.
  Buffer(const char* name, const void* address, const ElementType& type, const Counts& counts,
         const Counts& displacements = {});

  const std::vector<size_t>& partBytes() const { return partBytes_; }
  size_t bytes() const { return bytesBefore(partBytes_.size()); }
  size_t bytesBefore(size_t part) const;
  bool overlaps(const Buffer& other) const;
  void addSpans(std::vector<runtime::Exchange::Span>& spans, bool writes) const;

  // `host` holds the parts end to end. It may be the very memory, or overlap a buffer of one piece.
  void copyTo(std::byte* host) const;
  void copyFrom(const std::byte* host) const;
  // Null unless the memory is of one piece and the host may use it directly.
  std::byte* hostAddress() const;

 private:
  struct Piece {
    FoothillAddress address;
    uint64_t bytes;
  };

  const char* name_ = "";
  std::vector<size_t> partBytes_;
  std::vector<Piece> pieces_;  // the parts, less the empty ones and with neighbours joined
};

// Host memory in which the engine can work on a buffer: the buffer itself if possible, or else a temporary.
class Workspace {
 public:
  enum class Sharing { kAllowed, kForbidden };

  explicit Workspace(const Buffer& buffer, Sharing sharing = Sharing::kAllowed);

  std::byte* data() const { return data_; }
  void load() const { buffer_->copyTo(data_); }
  void store() const { buffer_->copyFrom(data_); }

 private:
  const Buffer* buffer_;
  std::unique_ptr<std::byte[]> temporary_;
  std::byte* data_;
};

inline Workspace::Sharing sharedUnless(bool overlaps) {
  return overlaps ? Workspace::Sharing::kForbidden : Workspace::Sharing::kAllowed;
}

}  // namespace foothill::hccl
