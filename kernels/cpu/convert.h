#pragma once

#include "base/dtype.h"
#include "kernels/cpu/row.h"

namespace foothill::kernels::cpu {

// Copies elements of 1, 2, 4, 8 or 16 bytes, bit for bit.
Kernel copyKernel(int size);

// The kernel that converts in one step; false if the cast takes several, as cast_route.h lays them out.
Kernel castKernel(DType from, DType to);

// From each byte, two: its signed 4-bit fields, low one first.
Kernel unpackInt4Kernel();
// A byte to eight of BOOL, as one element.
Kernel unpackBitsKernel();

// F64 to F32, rounded to odd.
Kernel stickyFloatKernel();

}  // namespace foothill::kernels::cpu
