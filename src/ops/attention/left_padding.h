#pragma once

#include "math/attention.h"
#include "ops/common/parameters.h"

namespace foothill::ops {

// Queries or keys that end `size` places before the end of their axis, where `size` lies in device memory. They are
// copied to the start of the axis, where attention wants them.
class LeftPadding {
 public:
  // No padding.
  LeftPadding() = default;
  // `length` picks the queries or the keys. A sequence that would begin before the axis is a fault, unless `mayNotFit`.
  LeftPadding(Graph& g, Input size, const std::vector<Sequence>& sequences, int64_t Sequence::*length, int64_t room,
              bool mayNotFit);

  explicit operator bool() const { return static_cast<bool>(start_); }
  // x is absent or has rank 4. Along `axis` it has an extent of 1, or at least the room.
  Value movedToStart(Value x, int axis) const;
  // The rows of a result where their queries were, amid `fill`.
  Value movedBack(Value x, double fill) const;
  // A result, with `fill` for the sequences that do not fit.
  Value whereFitting(Value x, double fill) const;

 private:
  Value start_;  // I64 [B, 1, 1, 1]
  int64_t room_ = 0;
};

}  // namespace foothill::ops
