#pragma once

#include "ir/graph.h"

// Random values. Each follows from the seed, the offset and its shape alone, and two offsets share no numbers.
namespace foothill {

// Both are I64 of rank 0.
struct Seed {
  Seed(Value seed, Value offset) : seed(seed), offset(offset) {}
  Seed(Graph& g, int64_t seed, int64_t offset)
      : Seed(g.constant(Scalar::ofInteger(seed), DType::kI64), g.constant(Scalar::ofInteger(offset), DType::kI64)) {}

  Value seed;
  Value offset;
};

// Of a floating type, in bits, the implied one included.
constexpr int significandDigits(DType dtype) {
  if (isHalf(dtype)) return dtype == DType::kF16 ? 11 : 8;
  return dtype == DType::kF64 ? 53 : 24;
}

// U64.
Value randomWords(const Seed& seed, Dims shape);
// In [0, 1), as widened(dtype), with no more digits than the floating `dtype` holds.
Value uniform(const Seed& seed, Dims shape, DType dtype);
// I64 of rank 1.
Value permutation(const Seed& seed, int64_t count);
// F32 or F64, with mean 0 and deviation 1.
Value normal(const Seed& seed, Dims shape, DType dtype);
// F32 or F64, of rate 1, and never 0.
Value exponential(const Seed& seed, Dims shape, DType dtype);

// A dropout mask has a bit for each element, the lowest first, and is padded to 128 bits. 1 keeps the element.
int64_t maskBytes(Dims shape);
// U8 of rank 1. Bit i is whether element i of `uniform` in F32 is below the probability, whatever the shape. Bernoulli
// draws in the same way, so PyTorch's dropout in place, which calls it, drops the same elements.
Value packedMask(const Seed& seed, Dims shape, double keepProbability);
// U8 of rank 1, from a multiple of 8 BOOL elements.
Value packMask(Value bits);
// BOOL, from U8 of any shape.
Value unpackMask(Value bytes, Dims shape);
inline Value keepMask(Graph& g, Dims shape, double keepProbability, int64_t seed, int64_t offset) {
  return unpackMask(packedMask({g, seed, offset}, shape, keepProbability), shape);
}

}  // namespace foothill
