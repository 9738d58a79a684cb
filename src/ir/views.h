#pragma once

#include "ir/graph.h"

// Seeing through views, so that a chain of them is one view, and a view of an argument is just another argument.
namespace foothill {

// Where the elements of a value lie within the value that holds them.
class Placement {
 public:
  // For a view of x that will have this shape.
  Placement(Value x, Dims shape);

  // The view that `strides` and `offset` now describe.
  Value view(Dims shape) const;
  // Changes the strides to those under which `from` reads as `to`. False if there are none.
  bool reshape(Dims from, Dims to);

  Value base;
  Shape strides;
  int64_t offset = 0;

 private:
  Value rebuilt(Value x, Dims shape) const;

  Value whole_;
};

// If `value` only rearranges a temporary, and `target` can take the opposite arrangement, moves the view there. The
// temporary's node may then write straight to the output.
void undoView(Value& value, Value& target);

}  // namespace foothill
