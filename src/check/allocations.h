#pragma once

#include <deque>
#include <map>

#include "check/footprint.h"
#include "check/report.h"

namespace foothill::check {

struct Allocation {
  runtime::Block::Kind kind;
  bool onHost;
  int32_t device;
  FoothillAddress address;
  uint64_t bytes;
  uint64_t paddedBytes;
  uint64_t number;  // reports use this, since addresses change from run to run
  Site madeAt;
  Site freedAt = nullptr;

  bool isPinned() const { return kind == runtime::Block::Kind::kPinned; }
  const char* kindName() const;
  std::vector<Earlier> history() const { return {{"allocated by", madeAt}, {"freed by", freedAt}}; }
};
std::string describe(const Allocation& allocation);

// Who allocated and freed what, and whether an access stays within it.
class Allocations {
 public:
  void add(const runtime::Block& block, Site site);
  void remove(FoothillAddress address, Site site);

  // Live or lately freed; null for other memory.
  const Allocation* at(FoothillAddress address) const;
  // Such as "bytes 0 to 16 of device allocation 3".
  std::string place(const Footprint& bytes) const;
  // Oldest first.
  std::vector<const Allocation*> live() const;

  // These two report a mistake, and return false if the work must then be skipped. The first looks for memory that is
  // freed, too small or of the wrong kind; the second compares the `kind` of a copy with its two ends.
  bool admitAll(const runtime::Lock& lock, const std::vector<Access>& accesses, Site site) const;
  bool admitDirection(const runtime::Lock& lock, std::vector<Access> ends, aclrtMemcpyKind kind, Site site) const;
  // Reports memory of a device that the stream's cannot reach.
  void checkDevice(const runtime::Lock& lock, const std::vector<Access>& accesses, const runtime::StreamInfo& stream,
                   Site site) const;

 private:
  bool admit(const runtime::Lock& lock, const Access& access, Site site) const;
  bool suitsEitherSide(const runtime::Lock& lock, const Access& access) const;

  std::map<FoothillAddress, Allocation> byAddress_;
  std::deque<std::pair<FoothillAddress, uint64_t>> freed_;  // address and number, oldest first
  uint64_t made_ = 0;
};

}  // namespace foothill::check
