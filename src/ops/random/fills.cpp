// Tensors filled from a distribution.
#include <bit>
#include <cmath>

#include "math/checks.h"
#include "ops/random/ranges.h"
#include "ops/random/seeds.h"

namespace foothill::ops {
namespace {

constexpr Rules kEvenFill{kExact, {rule::dtypes("selfRef", kFillable), kSeedTensors}};
constexpr Rules kWholeFill{kExact, {rule::dtypes("selfRef", {.any = kCore, .ascend950 = kFillable}), kSeedTensors}};
constexpr Rules kNormalFill{kFunction, {rule::dtypes("selfRef", kFillable), kSeedTensors, rule::range("std", 0)}};
constexpr Rules kNormalOfTensor{kFunction, {rule::dtypes("@inputs out", kFloats)}};
constexpr Rules kNormalOfNumber{kFunction, {rule::like(kNormalOfTensor), rule::range("std", 0)}};
constexpr Rules kCoins{kExact,
                       {rule::dtypes("self", kFillable), rule::sameDType("self out"), kAlignedOffset.on(kChips)}};

// The floating type in which numbers for `out` are drawn.
DType drawnAs(Output out) {
  return out.dtype() == DType::kF64 || out.dtype() == DType::kI64 ? DType::kF64 : DType::kF32;
}

// Refuses what no value could be made for.
Dims shapeToFill(Output out) {
  out.checkRank();
  out.checkAddressable();
  return out.shape();
}

// Refuses a range whose numbers, from `least` to `most`, would wrap or overflow in `out`.
template <class Number>
void requireRoomFor(Output out, Number from, Number to, Number least, Number most) {
  const DType dtype = out.dtype();
  if (isComplex(dtype)) return;
  const bool fits = isFloating(dtype)
                        ? std::max(-static_cast<double>(least), static_cast<double>(most)) <= greatestFinite(dtype)
                        : least >= static_cast<Number>(wholeNumbersOf(dtype).least) &&
                              most <= static_cast<Number>(wholeNumbersOf(dtype).most);
  if (!fits)
    refuse("from is {} and to is {}, but {} has dtype {}, which does not reach so far", from, to, out.name(), dtype);
}

void fillUniform(Graph& g, Output out, double from, double to, const Seed& seed) {
  const Dims shape = shapeToFill(out);
  if (!(from <= to) || !std::isfinite(to - from))
    refuse("from is {} and to is {}, but must be finite and in order", from, to);
  if (!isFloating(out.dtype())) {
    requireRoomFor(out, from, to, std::floor(from), std::max(std::floor(from), std::ceil(to) - 1));
    return g.store(floor(uniform(seed, shape, DType::kF64) * (to - from) + from), out);
  }
  requireRoomFor(out, from, to, from, to);
  // A width past the greatest F32 would be infinite.
  const DType dtype = to - from > greatestFinite(DType::kF32) ? DType::kF64 : widened(out.dtype());
  // Rounding may reach the end that is left out.
  const Value drawn = cast(cast(uniform(seed, shape, out.dtype()), dtype) * (to - from) + from, out.dtype());
  g.store(where(drawn < g.constant(to, out.dtype()), drawn, from), out);
}

void fillNormal(Graph& g, Output out, const Term& mean, const Term& deviation, const Seed& seed) {
  const Term scale =
      deviation.value ? checked(deviation.value, deviation.value >= 0, FOOTHILL_REQUIREMENT_DEVIATION) : deviation;
  g.store(normal(seed, shapeToFill(out), drawnAs(out)) * scale + mean, out);
}

Value normalParameter(Graph& g, Input parameter, Output out) {
  require::broadcastable(parameter, out.shape());
  return g.load(parameter, drawnAs(out));
}

// `count` is unsigned, since it may pass what I64 holds.
void fillWhole(Graph& g, Output out, int64_t from, uint64_t count, const Seed& seed) {
  const Value drawn = randomWords(seed, shapeToFill(out)) % Scalar(DType::kU64, &count);
  g.store(cast(drawn, DType::kI64) + from, out);
}

// The greatest number of the floating `dtype` that is not above `number`.
int64_t roundedDown(int64_t number, DType dtype) {
  const uint64_t magnitude = number < 0 ? -static_cast<uint64_t>(number) : static_cast<uint64_t>(number);
  const int spare = std::max(static_cast<int>(std::bit_width(magnitude)) - significandDigits(dtype), 0);
  return number >> spare << spare;
}

void fillRange(Graph& g, Output out, int64_t from, int64_t to, const Seed& seed) {
  if (from >= to) refuse("from is {}, but must be below to, {}", from, to);
  requireRoomFor(out, from, to, from, to - 1);
  int64_t least = from;
  int64_t most = to - 1;
  if (!isInteger(out.dtype()) && out.dtype() != DType::kBool) {
    // Ends that the dtype holds, so that no draw is rounded out of the range.
    const DType real = isComplex(out.dtype()) ? (out.dtype() == DType::kC64 ? DType::kF32 : DType::kF64) : out.dtype();
    most = roundedDown(most, real);
    if (most < from) refuse("from is {} and to is {}, but {} holds no whole number between them", from, to, real);
    if (from != INT64_MIN) least = -roundedDown(-from, real);
  }
  fillWhole(g, out, least, static_cast<uint64_t>(most) - static_cast<uint64_t>(least) + 1, seed);
}

void fillWholeType(Graph& g, Output out, const Seed& seed) {
  fillWhole(g, out, 0, static_cast<uint64_t>(wholeNumbersOf(out.dtype()).most) + 1, seed);
}

void fillBernoulli(Graph& g, Input self, const Term& probability, const Seed& seed, Output out) {
  require::sameShape(out, self);
  g.store(uniform(seed, shapeToFill(out), probability.value ? probability.value.dtype() : DType::kF32) < probability,
          out);
}

}  // namespace

extern constexpr Rules aclnnInplaceUniformRules = kEvenFill;
void aclnnInplaceUniform(Graph& g, Output selfRef, double from, double to, uint64_t seed, uint64_t offset) {
  fillUniform(g, selfRef, from, to, {g, static_cast<int64_t>(seed), static_cast<int64_t>(offset)});
}

extern constexpr Rules aclnnInplaceUniformTensorRules = kEvenFill;
void aclnnInplaceUniformTensor(Graph& g, Output selfRef, double from, double to, Input seed, Input base,
                               uint64_t offset) {
  fillUniform(g, selfRef, from, to, seedInMemory(g, seed, base, static_cast<int64_t>(offset)));
}

extern constexpr Rules aclnnInplaceNormalRules = kNormalFill;
void aclnnInplaceNormal(Graph& g, Output selfRef, float mean, float std, int64_t seed, int64_t offset) {
  fillNormal(g, selfRef, mean, std, {g, seed, offset});
}

extern constexpr Rules aclnnInplaceNormalTensorRules = kNormalFill;
void aclnnInplaceNormalTensor(Graph& g, Output selfRef, float mean, float std, Input seed, Input base, int64_t offset) {
  fillNormal(g, selfRef, mean, std, seedInMemory(g, seed, base, offset));
}

extern constexpr Rules aclnnNormalFloatFloatRules = kNormalOfNumber;
void aclnnNormalFloatFloat(Graph& g, float mean, float std, int64_t seed, int64_t offset, Output out) {
  fillNormal(g, out, mean, std, {g, seed, offset});
}

extern constexpr Rules aclnnNormalFloatTensorRules = kNormalOfTensor;
void aclnnNormalFloatTensor(Graph& g, float mean, Input std, int64_t seed, int64_t offset, Output out) {
  fillNormal(g, out, mean, normalParameter(g, std, out), {g, seed, offset});
}

extern constexpr Rules aclnnNormalTensorFloatRules = kNormalOfNumber;
void aclnnNormalTensorFloat(Graph& g, Input mean, float std, int64_t seed, int64_t offset, Output out) {
  fillNormal(g, out, normalParameter(g, mean, out), std, {g, seed, offset});
}

extern constexpr Rules aclnnNormalTensorTensorRules = kNormalOfTensor;
void aclnnNormalTensorTensor(Graph& g, Input mean, Input std, int64_t seed, int64_t offset, Output out) {
  require::broadcastsTo(out, mean, std);
  const Value centre = normalParameter(g, mean, out);
  fillNormal(g, out, centre, normalParameter(g, std, out), {g, seed, offset});
}

extern constexpr Rules aclnnSimThreadExponentialRules{
    kFunction, {rule::dtypes("selfRef", {.any = kFloats, .chips = kSingleOrHalf}), rule::above("lambda", 0)}};
void aclnnSimThreadExponential(Graph& g, Output selfRef, int64_t count, double lambda, int64_t seed, int64_t offset) {
  const Dims shape = shapeToFill(selfRef);
  if (count != selfRef.count()) refuse("count is {}, but selfRef has {} elements", count, selfRef.count());
  g.store(exponential({g, seed, offset}, shape, drawnAs(selfRef)) / lambda, selfRef);
}

extern constexpr Rules aclnnStatelessExponentialTensorRules{kFunction,
                                                            {rule::like(aclnnSimThreadExponentialRules), kSeedTensors}};
void aclnnStatelessExponentialTensor(Graph& g, Output selfRef, Input seed, Input base, int64_t offset, double lambda) {
  g.store(exponential(seedInMemory(g, seed, base, offset), shapeToFill(selfRef), drawnAs(selfRef)) / lambda, selfRef);
}

extern constexpr Rules aclnnInplaceRandomRules = kWholeFill;
void aclnnInplaceRandom(Graph& g, Output selfRef, int64_t from, int64_t to, int64_t seed, int64_t offset) {
  fillRange(g, selfRef, from, to, {g, seed, offset});
}

extern constexpr Rules aclnnInplaceRandomTensorRules = kWholeFill;
void aclnnInplaceRandomTensor(Graph& g, Output selfRef, int64_t from, int64_t to, Input seed, Input base,
                              int64_t offset) {
  fillRange(g, selfRef, from, to, seedInMemory(g, seed, base, offset));
}

extern constexpr Rules aclnnInplaceRandomWithoutFromToRules = kEvenFill;
void aclnnInplaceRandomWithoutFromTo(Graph& g, Output selfRef, int64_t seed, int64_t offset) {
  fillWholeType(g, selfRef, {g, seed, offset});
}

extern constexpr Rules aclnnInplaceRandomWithoutFromToTensorRules = kEvenFill;
void aclnnInplaceRandomWithoutFromToTensor(Graph& g, Output selfRef, Input seed, Input base, int64_t offset) {
  fillWholeType(g, selfRef, seedInMemory(g, seed, base, offset));
}

extern constexpr Rules aclnnBernoulliRules{
    kExact, {rule::like(kCoins), rule::dtypes("prob", kReals), rule::range("prob", 0, 1)}};
void aclnnBernoulli(Graph& g, Input self, ScalarInput prob, int64_t seed, int64_t offset, Output out) {
  fillBernoulli(g, self, prob, {g, seed, offset}, out);
}

void aclnnInplaceBernoulli(Graph& g, Output selfRef, ScalarInput prob, int64_t seed, int64_t offset) {
  aclnnBernoulli(g, selfRef, prob, seed, offset, selfRef);
}

extern constexpr Rules aclnnBernoulliTensorRules{kExact, {rule::like(kCoins), rule::dtypes("prob", kFloats)}};
void aclnnBernoulliTensor(Graph& g, Input self, Input prob, int64_t seed, int64_t offset, Output out) {
  require::broadcastable(prob, self.shape());
  const Value given = g.loadWide(prob);
  fillBernoulli(g, self, checked(given, (given >= 0) & (given <= 1), FOOTHILL_REQUIREMENT_PROBABILITY),
                {g, seed, offset}, out);
}

void aclnnInplaceBernoulliTensor(Graph& g, Output selfRef, Input prob, int64_t seed, int64_t offset) {
  aclnnBernoulliTensor(g, selfRef, prob, seed, offset, selfRef);
}

extern constexpr Rules aclnnRReluWithNoiseRules{
    kExact,
    {rule::dtypes("self", kSingleOrHalf), rule::sameDType("self noise out"), rule::dtypes("lower upper", kReals)}};
void aclnnRReluWithNoise(Graph& g, Input self, Output noise, ScalarInput lower, ScalarInput upper, bool training,
                         int64_t seed, int64_t offset, Output out) {
  require::sameShape(out, self);
  if (!(lower.real() <= upper.real()) || !std::isfinite(upper.real() - lower.real())) {
    refuse("lower is {} and upper is {}, but must be finite and in order", lower.real(), upper.real());
  }
  const Value x = g.loadWide(self);
  if (!training) return g.store(where(x > 0, x, x * ((lower.real() + upper.real()) / 2)), out);
  require::sameShape(noise, self);
  const Value drawn = uniform({g, seed, offset}, x.shape(), DType::kF32) * (upper.real() - lower.real()) + lower;
  // The gradient will use the slope as it is stored.
  const Value slope = cast(where(x > 0, 1, drawn), self.dtype());
  g.store(slope, noise);
  g.store(x * wide(slope), out);
}

void aclnnInplaceRReluWithNoise(Graph& g, Output self, Output noise, ScalarInput lower, ScalarInput upper,
                                bool training, int64_t seed, int64_t offset) {
  aclnnRReluWithNoise(g, self, noise, lower, upper, training, seed, offset, self);
}

}  // namespace foothill::ops
