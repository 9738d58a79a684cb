#pragma once

#include <cstddef>
#include <cstdint>

#include "base/dtype.h"

// Work that treats many planes alike gives each plane a lane. A vector then holds one position of all of them, so any
// walk over positions is vectorised, however short the rows are.
namespace foothill::kernels::cpu {

int64_t laneCount();

// Up to laneCount() planes of F16, BF16 or F32. The strides count elements.
struct Planes {
  std::byte* data;
  DType dtype;
  int64_t count;
  int64_t planeStride;
  int64_t rowStride;
  int64_t columnStride;
};

// Rows of F32 vectors, aligned to one, and `pitch` vectors apart.
struct LaneRows {
  float* data;
  int64_t rows;
  int64_t columns;
  int64_t pitch;
};

// Spare lanes repeat the last plane, and must still do so on the way out.
void intoLanes(const Planes& from, const LaneRows& to);
void outOfLanes(const LaneRows& from, const Planes& to);

}  // namespace foothill::kernels::cpu
