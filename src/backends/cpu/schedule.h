#pragma once

#include "graph/values.h"

namespace foothill::backends::cpu {

// A bit for each value of a graph.
using ValueSet = uint32_t;
static_assert(kMaxValues <= 32);
constexpr ValueSet only(int32_t value) { return ValueSet{1} << value; }

// A node that computes each element from the same position of its inputs, and so can run inside another's loop.
constexpr bool isFusable(int32_t op) {
  switch (op) {
    case FOOTHILL_OP_RESHAPE:
    case FOOTHILL_OP_VIEW_COPY:
    case FOOTHILL_OP_SCATTER_ELEMENTS:
    case FOOTHILL_OP_GATHER_ELEMENTS:
    case FOOTHILL_OP_SCATTER_RANGES:
    case FOOTHILL_OP_UNPACK_INT4:
      return false;
    default:
      return true;
  }
}

// Which nodes run together. A step is a ViewCopy, or a node whose result must be stored, with all that fuses into it.
class Schedule {
 public:
  explicit Schedule(const FoothillGraph& graph);

  // The temporaries that get memory.
  ValueSet stored() const { return stored_; }
  // The node that makes a temporary.
  int producer(int32_t value) const { return producers_[value]; }
  // The last node of the last step in which a node runs, or a value is read.
  int stepOf(int node) const { return steps_[node]; }
  int lastRead(int32_t value) const { return lastReads_[value]; }
  bool overlapsItself(int32_t output) const { return (selfOverlapping_ & only(output)) != 0; }

  // The arguments that must be copied aside first, because an output would overwrite them before they are read.
  ValueSet toStage(const FoothillGraph& graph, const FoothillAddress* addresses) const;

 private:
  void noteRead(const FoothillGraph& graph, int node, int position);
  bool mustStore(const FoothillGraph& graph, const FoothillNode& consumer, int position) const;

  ValueSet stored_ = 0;
  ValueSet selfOverlapping_ = 0;
  ValueSet readAnywhere_ = 0;  // read at other positions than the one that is being written
  int8_t producers_[kMaxValues] = {};
  int8_t lastReads_[kMaxValues] = {};
  int8_t steps_[kMaxNodes] = {};
};

}  // namespace foothill::backends::cpu
