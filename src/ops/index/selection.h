#pragma once

#include <vector>

#include "math/indexed.h"
#include "ops/common/elements.h"

namespace foothill::ops {

// What several indices pick from a tensor, by NumPy's rules: they broadcast to one shape, which takes the place of
// their axes if those are neighbours, and else goes first.
class Selection {
 public:
  struct Index {
    int axis;
    Value positions;
  };

  // There is at least one index, and their axes rise.
  Selection(Dims extents, std::vector<Index> indices, NegativeIndices negatives);

  Dims shape() const { return shape_; }
  // The axis of the selection on which the last axis of the indices lies.
  int lastIndexAxis() const { return axis_ + common_.size() - 1; }

  Value read(Value self) const;
  // `updates` broadcasts to the selection's shape.
  void write(Value self, Value updates, FoothillReduce reduce, Value target) const;

 private:
  Value arranged(Value x) const;
  std::vector<Value> flatIndices() const;

  std::vector<Index> indices_;
  NegativeIndices negatives_;
  Shape order_;   // of the tensor's axes, with the indexed ones together
  int axis_ = 0;  // where those then begin
  Shape common_;  // to which the indices broadcast
  Shape shape_;
  Shape flatShape_;  // with one axis for the indices
};

}  // namespace foothill::ops
