#pragma once

#include "ir/graph.h"

// Numbers to codes, and the vendor's packed scales.
namespace foothill {

// The largest finite value of I4, I8, U8, I32 or a float of 8 or 4 bits, and the least.
double largestCode(DType dtype);
double leastCode(DType dtype);

// F32 to one of those types, saturated, and 0 for NaN. Ties go to even, but away from zero in HIFLOAT8. I4 comes as I8,
// and 4-bit floats stay F32 until they are packed.
Value quantized(Value x, DType dtype);
// The same of x / scale + offset, in F32. `offset` may be absent.
Value quantized(Value x, Value scale, Value offset, DType dtype);

// Codes of a 4-bit type as bytes that each hold two neighbours on the last axis, the first in the lower half.
Value packedInPairs(Value codes, DType dtype = DType::kI4);
// The reverse, from I8 or I32. 4-bit floats come as BF16.
Value unpackedPairs(Value packed, DType dtype = DType::kI4);

// An I64 with the first 19 bits of an F32 scale in its lower half, a mark in bit 46, and the offset in bits 37 to 45.
// `offset` may be absent. With `rounds` the scale is rounded to nearest even, and else cut short.
Value packedScale(Value scale, Value offset, bool rounds);
// The F32 parts of such an I64 or U64.
Value scaleIn(Value packed);
Value offsetIn(Value packed);
// An offset as it would come back from there: whole, and from -256 to 255.
Value packableOffset(Value offset);

}  // namespace foothill
