#pragma once

#include <foothill/backend.h>

#include <map>
#include <set>

namespace foothill::backends {

inline constexpr uint64_t kHugePage = uint64_t{2} << 20;

// Hands out ranges of mappings of its own. Its books lie elsewhere and each mapping has a margin, so a small overrun
// reaches only a neighbour. Few mappings serve many ranges, since the system limits their number. Not thread-safe.
class RangePool {
 public:
  struct Layout {
    uint64_t grain;         // every address and size is a multiple of this
    uint64_t segmentBytes;  // a range of more than half of this has a mapping to itself
    int protection;
    bool hugePages;
  };

  explicit RangePool(const Layout& layout) : layout_(layout) {}

  // Throws FOOTHILL_OUT_OF_MEMORY. A range with a mapping to itself begins on a huge page.
  FoothillAddress take(uint64_t bytes);
  void giveBack(FoothillAddress address) noexcept;
  // Whether all these bytes lie in one of its ranges.
  bool holds(FoothillAddress address, uint64_t bytes) const;

 private:
  using FreeRuns = std::set<std::pair<uint64_t, FoothillAddress>>;  // by size
  struct Run {
    uint64_t bytes;
    FoothillAddress segment;
    uint64_t segmentBytes;
    FreeRuns::node_type ticket;  // held while the run is in use, so that giving it back needs no memory
  };
  using Runs = std::map<FoothillAddress, Run>;

  Runs::iterator addRun(FoothillAddress address, Run run);
  void listAsFree(Runs::iterator run);
  Runs::iterator mapSegment(uint64_t bytes);
  void unmapSegment(Runs::iterator whole);

  Layout layout_;
  Runs runs_;
  FreeRuns free_;
  FoothillAddress spareSegment_ = 0;  // kept though it may be empty, so that a loop does not map and unmap
};

// `bytes` of address space that begin on a huge page, with `margin` more on both sides; 0 if the system refuses.
FoothillAddress mapAligned(uint64_t bytes, uint64_t margin, int protection);

}  // namespace foothill::backends
