#pragma once

#include "ir/graph.h"

// Scales that blocks of elements share, and the powers of two that the MX formats have for them.
namespace foothill {

inline constexpr int64_t kMxBlock = 32;
inline constexpr int64_t kWideBlock = 128;
inline constexpr double kLeastOfE8M0 = 0x1p-127;

constexpr int64_t blockCount(int64_t extent, int64_t size) { return extent > 0 ? (extent - 1) / size + 1 : 0; }

// One axis of values like `model`, cut into blocks. Scales have a place for each block on it, and broadcast on others.
class AxisBlocks {
 public:
  // With `ends`, as in segments.h, each segment begins a new block: number run * (beginning / (run * size) + its own
  // number). That leaves gaps, whose peak is 0. Places after the last segment give zeros.
  AxisBlocks(Value model, int axis, int64_t size, Value ends = {}, int64_t run = 1);
  // One block for each segment.
  static AxisBlocks ofSegments(Value model, int axis, Value ends) { return {model, axis, INT64_MAX, ends}; }

  // Counted from the end.
  int axis() const { return axis_; }
  int64_t count() const { return count_; }

  // These three compute in F32.
  Value peaks(Value x) const;
  Value divided(Value x, Value scales) const;
  Value multiplied(Value x, Value scales, DType result = DType::kF32) const;
  // The scale of each place.
  Value spread(Value scales) const;

 private:
  Value combined(Value x, Value scales, FoothillOp op, DType result) const;
  Value split(Value x, int axis) const;
  Value joined(Value blocks, int axis) const;

  int axis_;
  int64_t extent_;
  int64_t size_;
  int64_t count_;
  Value blockOfPlace_;  // only with segments; count_ for a place of none
};

// The power of two that gives a peak the greatest exponent of the codes, as the OCP's MX formats have it.
Value powerBelow(Value peaks, DType codes);
// The least power of two that is no less. In both, 0 stands for kLeastOfE8M0.
Value powerAbove(Value scales);
// Between such powers and the I8 that has the bits of their E8M0.
Value exponentsOf(Value powers);
Value powersOf(Value exponents);
// With neighbours on `axis` paired along a new last axis. An odd one gets a zero.
Value pairedAlong(Value scales, int axis);

}  // namespace foothill
