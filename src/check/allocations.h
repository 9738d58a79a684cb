#pragma once

#include <deque>
#include <map>

#include "check/footprint.h"
#include "check/report.h"
#include "runtime/memory.h"

namespace foothill::check {

struct Allocation {
  runtime::Block::Kind kind;
  FoothillAddress address;
  uint64_t bytes;
  uint64_t paddedBytes;
  uint64_t number;  // reports use this, since addresses change from run to run
  Site madeAt;
  Site freedAt = {};

  bool isPinned() const { return kind == runtime::Block::Kind::kPinned; }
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
  std::vector<const Allocation*> live() const;

  // Reports an access to memory that is freed, too small or of the wrong kind, and then returns false.
  bool admit(const runtime::Lock& lock, const Access& access, const Site& site) const;

 private:
  std::map<FoothillAddress, Allocation> byAddress_;
  std::deque<std::pair<FoothillAddress, uint64_t>> freed_;  // address and number, oldest first
  uint64_t made_ = 0;
};

}  // namespace foothill::check
