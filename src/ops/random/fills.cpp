// Tensors filled from a distribution.
#include <cmath>

#include "ops/random/seeds.h"

namespace foothill::ops {
namespace {

constexpr DTypeSet kFillable = kCore - kComplex;

// The floating type in which numbers for `out` are drawn.
DType drawnAs(Output out) {
  return out.dtype() == DType::kF64 || out.dtype() == DType::kI64 ? DType::kF64 : DType::kF32;
}

// Also refuses what no value could be made for.
Dims shapeToFill(Output out, DTypeSet dtypes = kFillable) {
  require::dtypeIn(dtypes, out);
  out.checkRank();
  out.checkAddressable();
  return out.shape();
}

void fillUniform(Graph& g, Output out, double from, double to, const Seed& seed) {
  const Dims shape = shapeToFill(out);
  if (!(from <= to) || !std::isfinite(to - from))
    refuse("from is {} and to is {}, but must be finite and in order", from, to);
  if (!isFloating(out.dtype())) return g.store(floor(uniform(seed, shape, DType::kF64) * (to - from) + from), out);
  // Rounding may reach the end that is left out.
  const Value drawn = cast(uniform(seed, shape, out.dtype()) * (to - from) + from, out.dtype());
  g.store(where(drawn < g.constant(to, out.dtype()), drawn, from), out);
}

void fillNormal(Graph& g, Output out, const Term& mean, const Term& deviation, const Seed& seed) {
  if (deviation.number && !(deviation.number->real() >= 0))
    refuse("std is {}, but must be at least 0", deviation.number->real());
  g.store(normal(seed, shapeToFill(out), drawnAs(out)) * deviation + mean, out);
}

Value normalParameter(Graph& g, Input parameter, Output out) {
  require::dtypeIn(kFloats, parameter, out);
  require::broadcastable(parameter, out.shape());
  return g.load(parameter, drawnAs(out));
}

// `count` is unsigned, since it may pass what I64 holds.
void fillWhole(Graph& g, Output out, int64_t from, uint64_t count, const Seed& seed) {
  const Value drawn = randomWords(seed, shapeToFill(out, kCore)) % Scalar(DType::kU64, &count);
  g.store(cast(drawn, DType::kI64) + from, out);
}

void fillRange(Graph& g, Output out, int64_t from, int64_t to, const Seed& seed) {
  if (from >= to) refuse("from is {}, but must be below to, {}", from, to);
  fillWhole(g, out, from, static_cast<uint64_t>(to) - static_cast<uint64_t>(from), seed);
}

void fillWholeType(Graph& g, Output out, const Seed& seed) {
  require::dtypeIn(kFillable, out);
  const DType dtype = out.dtype();
  const int bits = dtype == DType::kBool ? 1 : 8 * sizeOf(dtype) - (dtype == DType::kU8 ? 0 : 1);
  fillWhole(g, out, 0, isFloating(dtype) ? (uint64_t{1} << significandDigits(dtype)) + 1 : uint64_t{1} << bits, seed);
}

void fillBernoulli(Graph& g, Input self, const Term& probability, const Seed& seed, Output out) {
  require::sameDType(out, self);
  require::sameShape(out, self);
  g.store(uniform(seed, shapeToFill(out), probability.value ? probability.value.dtype() : DType::kF32) < probability,
          out);
}

}  // namespace

void aclnnInplaceUniform(Graph& g, Output selfRef, double from, double to, uint64_t seed, uint64_t offset) {
  fillUniform(g, selfRef, from, to, {g, static_cast<int64_t>(seed), static_cast<int64_t>(offset)});
}

void aclnnInplaceUniformTensor(Graph& g, Output selfRef, double from, double to, Input seed, Input base,
                               uint64_t offset) {
  fillUniform(g, selfRef, from, to, seedInMemory(g, seed, base, static_cast<int64_t>(offset)));
}

void aclnnInplaceNormal(Graph& g, Output selfRef, float mean, float std, int64_t seed, int64_t offset) {
  fillNormal(g, selfRef, mean, std, {g, seed, offset});
}

void aclnnInplaceNormalTensor(Graph& g, Output selfRef, float mean, float std, Input seed, Input base, int64_t offset) {
  fillNormal(g, selfRef, mean, std, seedInMemory(g, seed, base, offset));
}

void aclnnNormalFloatFloat(Graph& g, float mean, float std, int64_t seed, int64_t offset, Output out) {
  require::dtypeIn(kFloats, out);
  fillNormal(g, out, mean, std, {g, seed, offset});
}

void aclnnNormalFloatTensor(Graph& g, float mean, Input std, int64_t seed, int64_t offset, Output out) {
  fillNormal(g, out, mean, normalParameter(g, std, out), {g, seed, offset});
}

void aclnnNormalTensorFloat(Graph& g, Input mean, float std, int64_t seed, int64_t offset, Output out) {
  fillNormal(g, out, normalParameter(g, mean, out), std, {g, seed, offset});
}

void aclnnNormalTensorTensor(Graph& g, Input mean, Input std, int64_t seed, int64_t offset, Output out) {
  require::broadcastsTo(out, mean, std);
  const Value centre = normalParameter(g, mean, out);
  fillNormal(g, out, centre, normalParameter(g, std, out), {g, seed, offset});
}

void aclnnSimThreadExponential(Graph& g, Output selfRef, int64_t count, double lambda, int64_t seed, int64_t offset) {
  const Dims shape = shapeToFill(selfRef, kFloats);
  if (count != selfRef.count()) refuse("count is {}, but selfRef has {} elements", count, selfRef.count());
  if (!(lambda > 0)) refuse("lambda is {}, but must be above 0", lambda);
  g.store(exponential({g, seed, offset}, shape, drawnAs(selfRef)) / lambda, selfRef);
}

void aclnnInplaceRandom(Graph& g, Output selfRef, int64_t from, int64_t to, int64_t seed, int64_t offset) {
  fillRange(g, selfRef, from, to, {g, seed, offset});
}

void aclnnInplaceRandomTensor(Graph& g, Output selfRef, int64_t from, int64_t to, Input seed, Input base,
                              int64_t offset) {
  fillRange(g, selfRef, from, to, seedInMemory(g, seed, base, offset));
}

void aclnnInplaceRandomWithoutFromTo(Graph& g, Output selfRef, int64_t seed, int64_t offset) {
  fillWholeType(g, selfRef, {g, seed, offset});
}

void aclnnInplaceRandomWithoutFromToTensor(Graph& g, Output selfRef, Input seed, Input base, int64_t offset) {
  fillWholeType(g, selfRef, seedInMemory(g, seed, base, offset));
}

void aclnnBernoulli(Graph& g, Input self, ScalarInput prob, int64_t seed, int64_t offset, Output out) {
  require::dtypeIn(kReals, prob);
  requireProbability("prob", prob.real());
  fillBernoulli(g, self, prob, {g, seed, offset}, out);
}

void aclnnInplaceBernoulli(Graph& g, Output selfRef, ScalarInput prob, int64_t seed, int64_t offset) {
  aclnnBernoulli(g, selfRef, prob, seed, offset, selfRef);
}

void aclnnBernoulliTensor(Graph& g, Input self, Input prob, int64_t seed, int64_t offset, Output out) {
  require::dtypeIn(kFloats, prob);
  require::broadcastable(prob, self.shape());
  fillBernoulli(g, self, g.loadWide(prob), {g, seed, offset}, out);
}

void aclnnInplaceBernoulliTensor(Graph& g, Output selfRef, Input prob, int64_t seed, int64_t offset) {
  aclnnBernoulliTensor(g, selfRef, prob, seed, offset, selfRef);
}

void aclnnRReluWithNoise(Graph& g, Input self, Output noise, ScalarInput lower, ScalarInput upper, bool training,
                         int64_t seed, int64_t offset, Output out) {
  require::dtypeIn(kSingleOrHalf, self);
  require::dtypeIn(kReals, lower, upper);
  require::sameDType(noise, self);
  require::sameDType(out, self);
  require::sameShape(out, self);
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
