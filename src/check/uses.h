#pragma once

#include <list>
#include <map>
#include <tuple>

#include "check/call_site.h"
#include "check/footprint.h"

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

// The uses of one stream. A repeat replaces the earlier use, so a program that never synchronises stays flat.
class Uses {
 public:
  void add(Use use);
  void forgetUpTo(uint64_t position);
  // Those after `position` that share a byte with `access`, where one of the two writes. The latest comes first.
  std::vector<const Use*> conflictsWith(const Access& access, uint64_t position) const;

 private:
  // Sorted by size class and then by address, so that a search need look only a little below its own first byte.
  using Key = std::tuple<int, Footprint, bool>;
  static Key keyOf(const Access& access);

  std::list<Use> inOrder_;
  std::map<Key, std::list<Use>::iterator> byPlace_;
};

}  // namespace foothill::check
