#include "math/random.h"

#include <cmath>
#include <numbers>

#include "base/error.h"
#include "ir/layout.h"
#include "math/axis.h"
#include "math/indexed.h"
#include "math/pointwise.h"

namespace foothill {
namespace {

constexpr int64_t kBitsPerByte = 8;

// U32, of shape [planes, count].
Value randomBits(const Seed& seed, int64_t planes, int64_t count) {
  if (count > INT64_MAX / planes) refuse("{} random numbers are too many", count);
  const Value bits =
      seed.seed.graph->node(FOOTHILL_OP_RANDOM_BITS, {seed.seed, seed.offset}, DType::kU32, Shape{planes * count});
  return reshape(bits, Shape{planes, count});
}

// Independent fractions in [0, 1), for draws 0 to `draws` - 1.
class Fractions {
 public:
  Fractions(const Seed& seed, Dims shape, DType dtype, int64_t draws)
      : shape_(shape),
        wordsEach_(dtype == DType::kF64 ? 2 : 1),
        bits_(randomBits(seed, draws * wordsEach_, elementCount(shape))) {}

  Value word(int64_t plane) const { return reshape(pick(bits_, 0, plane), shape_); }
  Value longWord(int64_t plane) const {
    return cast(word(plane), DType::kU64) << 32 | cast(word(plane + 1), DType::kU64);
  }

  // Multiples of 2^-digits.
  Value draw(int64_t number, int digits) const {
    const Value whole = wordsEach_ == 1 ? cast(cast(word(number) >> (32 - digits), DType::kI32), DType::kF32)
                                        : cast(cast(longWord(2 * number) >> (64 - digits), DType::kI64), DType::kF64);
    return whole * std::ldexp(1.0, -digits);
  }

  // Neither 0 nor 1.
  Value drawInside(int64_t number) const {
    const int digits = wordsEach_ == 1 ? 23 : 52;
    return draw(number, digits) + std::ldexp(0.5, -digits);
  }

 private:
  Dims shape_;
  int64_t wordsEach_;
  Value bits_;
};

// 1, 2, 4 and so on, as U8.
Value bitsOfAByte(Graph& g) { return cast(1 << iota(g, kBitsPerByte, DType::kI32), DType::kU8); }

// Step i puts at the end the number that last took the same place. If none did, that place still holds what its own
// step put there, and such links are followed in leaps that double.
Value shuffleByFormula(Value picks) {
  Graph& g = *picks.graph;
  const int64_t count = picks.count();
  const Value steps = iota(g, count), none = full(g, picks.shape(), -1, DType::kI64);
  const Ranked byPlace = sort(picks, 0, false);
  const auto before = [](Value x) { return padAlong(x, 0, 1, -1); };
  const Value follows = equal(byPlace.values, before(byPlace.values)) & (steps > 0);
  const Value earlier =
      scatter(none, 0, byPlace.indices, where(follows, before(byPlace.indices), -1), FOOTHILL_REDUCE_REPLACE);
  const Value moved = where(equal(picks, steps), steps, earlier);
  Value link = where(moved < 0, picks, steps);
  for (auto rest = static_cast<uint64_t>(count); rest > 0; rest /= 2) link = gather(link, 0, link);
  const Value last = scatter(none, 0, picks, steps, FOOTHILL_REDUCE_MAX);
  return where(last < 0, gather(moved, 0, link), last);
}

}  // namespace

Value randomWords(const Seed& seed, Dims shape) { return Fractions(seed, shape, DType::kF64, 1).longWord(0); }

Value uniform(const Seed& seed, Dims shape, DType dtype) {
  return Fractions(seed, shape, dtype, 1).draw(0, significandDigits(dtype));
}

// By Fisher and Yates's method.
Value permutation(const Seed& seed, int64_t count) {
  const Value steps = iota(*seed.seed.graph, count);
  if (count <= 1) return steps;
  const Value picks = cast(uniform(seed, steps.shape(), DType::kF64) * (cast(steps, DType::kF64) + 1), DType::kI64);
  return composite(FOOTHILL_OP_SHUFFLE, {picks}, {DType::kI64, picks.shape()}, {},
                   [&] { return shuffleByFormula(picks); });
}

// By the Box-Muller transform.
Value normal(const Seed& seed, Dims shape, DType dtype) {
  const Fractions fractions(seed, shape, dtype, 2);
  const Value radius = sqrt(-2 * log(fractions.drawInside(0)));
  return radius * cos(2 * std::numbers::pi * fractions.drawInside(1));
}

Value exponential(const Seed& seed, Dims shape, DType dtype) {
  return -log(Fractions(seed, shape, dtype, 1).drawInside(0));
}

int64_t maskBytes(Dims shape) {
  constexpr int64_t kPaddedBits = 128;
  const int64_t count = elementCount(shape);
  return (count / kPaddedBits + (count % kPaddedBits != 0 ? 1 : 0)) * (kPaddedBits / kBitsPerByte);
}

Value packedMask(const Seed& seed, Dims shape, double keepProbability) {
  const int64_t bytes = maskBytes(shape);
  const auto limit = static_cast<int64_t>(std::ceil(std::ldexp(static_cast<float>(keepProbability), 24)));
  return composite(FOOTHILL_OP_RANDOM_MASK, {seed.seed, seed.offset}, {DType::kU8, Shape{bytes}}, {limit}, [&] {
    return packMask(uniform(seed, Shape{bytes, kBitsPerByte}, DType::kF32) < keepProbability);
  });
}

Value packMask(Value bits) {
  const Value bytes = reshape(bits, Shape{bits.count() / kBitsPerByte, kBitsPerByte});
  return flatten(sum(where(bytes, bitsOfAByte(*bits.graph), 0), 1));
}

Value unpackMask(Value bytes, Dims shape) {
  const auto formula = [&] { return flatten(notEqual(unsqueeze(flatten(bytes), 1) & bitsOfAByte(*bytes.graph), 0)); };
  const Value bits = composite(FOOTHILL_OP_UNPACK_BITS, {flatten(bytes)},
                               {DType::kBool, Shape{bytes.count() * kBitsPerByte}}, {}, formula);
  return reshape(slice(bits, 0, 0, elementCount(shape)), shape);
}

}  // namespace foothill
