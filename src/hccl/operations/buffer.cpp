#include "hccl/operations/buffer.h"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "backends/select.h"
#include "base/settings.h"
#include "runtime/state/fault.h"
#include "runtime/state/observer.h"
#include "runtime/streams/copy.h"

namespace foothill::hccl {
namespace {

constexpr uint64_t kMaxCount = (uint64_t{1} << 35) - 1;

// Checking mode and backends from outside hand out addresses that only they can follow.
bool isDeviceMemoryOnHost() {
  return settings().check == CheckMode::kOff && settings().backend != BackendKind::kPlugin;
}

void copyBytes(FoothillCopyKind kind, uint64_t to, uint64_t from, uint64_t bytes) {
  if (isDeviceMemoryOnHost()) {
    if (to != from) std::memmove(std::bit_cast<void*>(to), std::bit_cast<const void*>(from), bytes);
    return;
  }
  const FoothillBackend& backend = backends::active();
  const FoothillCopy copy{kind, to, from, bytes, bytes, bytes, 1};
  backends::Report report;
  runtime::requireBackendOk(backend.copy(backend.self, nullptr, &copy, &report), report);
}

// Even an observer that goes on after a mistake has the call refused. Were it skipped, the other ranks would pair
// theirs with the next one.
void requireAllocated(const runtime::Exchange::Span& span) {
  const runtime::Lock lock;
  if (!runtime::ask(&runtime::Observer::mayExchange, lock, span))
    fail(HCCL_E_PARA, "{} needs {} bytes of live device memory, but has not that many", span.name, span.bytes);
  try {
    runtime::requireWithinAllocation(lock, span.name, span.address, span.bytes);
  } catch (const Error& error) {
    fail(HCCL_E_PARA, "{}; counts and displacements are in elements", error.what());
  }
}

}  // namespace

Buffer::Buffer(const char* name, const void* address, const ElementType& type, const Counts& counts,
               const Counts& displacements)
    : name_(name) {
  uint64_t start = 0;
  uint64_t end = 0;
  for (size_t part = 0; part < counts.size(); start += counts[part++]) {
    const uint64_t count = counts[part];
    if (count > kMaxCount) fail(HCCL_E_PARA, "a count of {} is {}, but the limit is {}", name, count, kMaxCount);
    partBytes_.push_back(count * type.bytes);
    if (count == 0) continue;
    if (address == nullptr) fail(HCCL_E_PTR, "{} is null, but must not be", name);
    if (!displacements.empty()) {
      start = displacements[part];
      if (start > kMaxCount)
        fail(HCCL_E_PARA, "a displacement in {} is {}, but the limit is {}", name, start, kMaxCount);
    }
    end = std::max(end, start + count);
    const Piece piece{std::bit_cast<uint64_t>(address) + start * type.bytes, partBytes_.back()};
    if (!pieces_.empty() && pieces_.back().address + pieces_.back().bytes == piece.address) {
      pieces_.back().bytes += piece.bytes;
    } else {
      pieces_.push_back(piece);
    }
  }
  if (end > 0) requireAllocated({name, std::bit_cast<uint64_t>(address), end * type.bytes, false});
}

size_t Buffer::bytesBefore(size_t part) const {
  return std::accumulate(partBytes_.data(), partBytes_.data() + part, size_t{0});
}

bool Buffer::overlaps(const Buffer& other) const {
  const auto meet = [](const Piece& a, const Piece& b) {
    return a.address < b.address + b.bytes && b.address < a.address + a.bytes;
  };
  return std::find_first_of(pieces_.begin(), pieces_.end(), other.pieces_.begin(), other.pieces_.end(), meet) !=
         pieces_.end();
}

void Buffer::addSpans(std::vector<runtime::Exchange::Span>& spans, bool writes) const {
  for (const Piece& piece : pieces_) spans.push_back({name_, piece.address, piece.bytes, writes});
}

void Buffer::copyTo(std::byte* host) const {
  for (const Piece& piece : pieces_) {
    copyBytes(FOOTHILL_COPY_DEVICE_TO_HOST, std::bit_cast<uint64_t>(host), piece.address, piece.bytes);
    host += piece.bytes;
  }
}

void Buffer::copyFrom(const std::byte* host) const {
  for (const Piece& piece : pieces_) {
    copyBytes(FOOTHILL_COPY_HOST_TO_DEVICE, piece.address, std::bit_cast<uint64_t>(host), piece.bytes);
    host += piece.bytes;
  }
}

std::byte* Buffer::hostAddress() const {
  return pieces_.size() == 1 && isDeviceMemoryOnHost() ? std::bit_cast<std::byte*>(pieces_[0].address) : nullptr;
}

Workspace::Workspace(const Buffer& buffer, Sharing sharing)
    : buffer_(&buffer), data_(sharing == Sharing::kAllowed ? buffer.hostAddress() : nullptr) {
  if (data_ != nullptr) return;
  temporary_.reset(new std::byte[buffer.bytes()]);
  data_ = temporary_.get();
}

}  // namespace foothill::hccl
