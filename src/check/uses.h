#pragma once

#include <map>

#include "check/call_site.h"
#include "check/footprint_index.h"

namespace foothill::check {

// For each stream, by its id, the position of its last task that is certain to be over at some point.
using VectorClock = std::map<int32_t, uint64_t>;

// A task's access, until the host knows that the task is over.
struct Use {
  Access access;
  Site site;
  int32_t stream;
  uint64_t position;
  std::shared_ptr<const VectorClock> after = {};  // what it waits for on other streams
};

// The uses of one stream, in its order. A repeat replaces the earlier use, so a program that never synchronises stays
// flat.
class Uses {
 public:
  using Filter = std::function<bool(const Use& use)>;

  void add(Use use);
  void forgetUpTo(uint64_t position);
  bool empty() const { return byNumber_.empty(); }
  // One after `position` that shares a byte with `access`, where one of the two writes, and that passes the filter.
  const Use* conflictWith(const Access& access, uint64_t position, const Filter& filter = {}) const;

 private:
  // Built only when a search needs it, which on a single stream is rare.
  struct Index {
    FootprintIndex reads;
    FootprintIndex writes;
    uint64_t coversUpTo = 0;
    size_t added = 0;
  };
  void updateIndex() const;

  uint64_t added_ = 0;
  std::map<uint64_t, Use> byNumber_;
  std::map<std::pair<Footprint, bool>, uint64_t> numbers_;
  mutable Index index_;
};

}  // namespace foothill::check
