#include "ops/random/seeds.h"

namespace foothill::ops {
namespace {

constexpr Rules kDrawnAndDropped{
    kExact,
    {rule::dtypes("input out", kSingleOrHalf), rule::dtypes("maskOut", DTypeSet{DType::kU8}), rule::range("p", 0, 1)}};
constexpr Rules kDroppedByMask{kExact,
                               {rule::dtypes("self gradOutput gradY @outputs", kSingleOrHalf),
                                rule::dtypes("mask", DTypeSet{DType::kU8}), rule::range("prob", 0, 1)}};
constexpr Rules kDrawnMask{kExact,
                           {rule::dtypes("out", DTypeSet{DType::kU8}), rule::dtypes("probDataType", kFloats),
                            kSeedTensors, rule::range("shape", 0), rule::range("prob", 0, 1)}};

void requireMaskFor(Input mask, Dims shape) {
  mask.checkRank();
  if (mask.count() != maskBytes(shape)) {
    refuse("{} has shape {}, but must have {} elements, a bit for each of {} padded to a multiple of 128", mask.name(),
           mask.shape(), maskBytes(shape), shape);
  }
}

Value loadToDrop(Graph& g, Input input, Input mask, Output out) {
  require::sameShape(out, input);
  const Value x = g.loadWide(input);
  requireMaskFor(mask, x.shape());
  return x;
}

Value scaledOrDropped(Value x, Value mask, double scale) { return where(unpackMask(mask, x.shape()), x * scale, 0); }

double scaleAfterDropping(double probability) { return probability == 1 ? 0 : 1 / (1 - probability); }

void drawAndDrop(Graph& g, Input input, double p, bool train, const Seed& seed, Output out, Output maskOut) {
  const Value x = loadToDrop(g, input, maskOut, out);
  const Value mask = packedMask(seed, x.shape(), train ? 1 - p : 1);
  g.store(reshape(mask, maskOut.shape()), maskOut);
  g.store(train ? scaledOrDropped(x, mask, scaleAfterDropping(p)) : x, out);
}

void generateMask(Graph& g, IntArray shape, double prob, DType probType, const Seed& seed, Output out) {
  requireMaskFor(out, shape.dims());
  const double keep = g.chip() == Chip::kAny ? 1 - prob : Scalar::ofDouble(1 - prob).to(probType).real();
  g.store(reshape(packedMask(seed, shape.dims(), keep), out.shape()), out);
}

}  // namespace

extern constexpr Rules aclnnDropoutRules = kDrawnAndDropped;
void aclnnDropout(Graph& g, Input input, double p, bool train, int64_t seed, int64_t offset, Output out,
                  Output maskOut) {
  drawAndDrop(g, input, p, train, {g, seed, offset}, out, maskOut);
}

extern constexpr Rules aclnnDropoutV3Rules{kExact, {rule::like(kDrawnAndDropped), rule::absent("optionalNoiseShape")}};
void aclnnDropoutV3(Graph& g, Input input, OptionalInput /*optionalNoiseShape*/, double p, int64_t seed, int64_t offset,
                    Output out, Output maskOut) {
  aclnnDropout(g, input, p, true, seed, offset, out, maskOut);
}

extern constexpr Rules aclnnDropoutV3TensorRules{kExact, {rule::like(aclnnDropoutV3Rules), kSeedTensors}};
void aclnnDropoutV3Tensor(Graph& g, Input input, OptionalInput /*optionalNoiseShape*/, double p, Input seed, Input base,
                          int64_t offset, Output out, Output maskOut) {
  drawAndDrop(g, input, p, true, seedInMemory(g, seed, base, offset), out, maskOut);
}

extern constexpr Rules aclnnDropoutBackwardRules = kDroppedByMask;
void aclnnDropoutBackward(Graph& g, Input gradOutput, Input mask, double scale, Output out) {
  const Value grad = loadToDrop(g, gradOutput, mask, out);
  g.store(scaledOrDropped(grad, g.load(mask), scale), out);
}

extern constexpr Rules aclnnDropoutV3GradRules = kDroppedByMask;
void aclnnDropoutV3Grad(Graph& g, Input gradY, Input mask, double scale, Output gradX) {
  const Value grad = loadToDrop(g, gradY, mask, gradX);
  g.store(grad * cast(unpackMask(g.load(mask), grad.shape()), grad.dtype()) * scale, gradX);
}

extern constexpr Rules aclnnDropoutDoMaskRules = kDroppedByMask;
void aclnnDropoutDoMask(Graph& g, Input self, Input mask, double prob, Output out) {
  const Value x = loadToDrop(g, self, mask, out);
  if (prob == 0 || prob == 1) return g.store(prob == 0 ? x : g.constant(0, out.dtype()), out);
  g.store(scaledOrDropped(x, g.load(mask), scaleAfterDropping(prob)), out);
}

extern constexpr Rules aclnnDropoutGenMaskRules = kDrawnMask;
void aclnnDropoutGenMask(Graph& g, IntArray shape, double prob, int64_t seed, int64_t offset, Output out) {
  generateMask(g, shape, prob, DType::kF64, {g, seed, offset}, out);
}

extern constexpr Rules aclnnDropoutGenMaskV2Rules = kDrawnMask;
void aclnnDropoutGenMaskV2(Graph& g, IntArray shape, double prob, int64_t seed, int64_t offset, DType probDataType,
                           Output out) {
  generateMask(g, shape, prob, probDataType, {g, seed, offset}, out);
}

extern constexpr Rules aclnnDropoutGenMaskV2TensorRules = kDrawnMask;
void aclnnDropoutGenMaskV2Tensor(Graph& g, IntArray shape, double prob, Input seed, Input base, int64_t offset,
                                 DType probDataType, Output out) {
  generateMask(g, shape, prob, probDataType, seedInMemory(g, seed, base, offset), out);
}

}  // namespace foothill::ops
