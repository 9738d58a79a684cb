#include "ops/random/seeds.h"

namespace foothill::ops {
namespace {

void requireMaskFor(Input mask, Dims shape) {
  require::dtypeIn({DType::kU8}, mask);
  mask.checkRank();
  if (mask.count() != maskBytes(shape)) {
    refuse("{} has shape {}, but must have {} elements, a bit for each of {} padded to a multiple of 128", mask.name(),
           mask.shape(), maskBytes(shape), shape);
  }
}

Value loadToDrop(Graph& g, Input input, Input mask, Output out) {
  require::dtypeIn(kSingleOrHalf, input, out);
  require::sameShape(out, input);
  const Value x = g.loadWide(input);
  requireMaskFor(mask, x.shape());
  return x;
}

Value scaledOrDropped(Value x, Value mask, double scale) { return where(unpackMask(mask, x.shape()), x * scale, 0); }

double scaleAfterDropping(double probability) { return probability == 1 ? 0 : 1 / (1 - probability); }

void requireDroppable(DType probDataType) {
  if (!kFloats.contains(probDataType)) require::refuseDType("probDataType", probDataType, kFloats);
}

void generateMask(Graph& g, IntArray shape, double prob, const Seed& seed, Output out) {
  requireProbability("prob", prob);
  for (const int64_t extent : shape) require::within("an extent of shape", extent, 0);
  requireMaskFor(out, shape.dims());
  g.store(reshape(packedMask(seed, shape.dims(), 1 - prob), out.shape()), out);
}

}  // namespace

void aclnnDropout(Graph& g, Input input, double p, bool train, int64_t seed, int64_t offset, Output out,
                  Output maskOut) {
  requireProbability("p", p);
  const Value x = loadToDrop(g, input, maskOut, out);
  const Value mask = packedMask({g, seed, offset}, x.shape(), train ? 1 - p : 1);
  g.store(reshape(mask, maskOut.shape()), maskOut);
  g.store(train ? scaledOrDropped(x, mask, scaleAfterDropping(p)) : x, out);
}

void aclnnDropoutV3(Graph& g, Input input, OptionalInput optionalNoiseShape, double p, int64_t seed, int64_t offset,
                    Output out, Output maskOut) {
  if (optionalNoiseShape) refuse("optionalNoiseShape is given, but is reserved and must be null");
  aclnnDropout(g, input, p, true, seed, offset, out, maskOut);
}

void aclnnDropoutBackward(Graph& g, Input gradOutput, Input mask, double scale, Output out) {
  const Value grad = loadToDrop(g, gradOutput, mask, out);
  g.store(scaledOrDropped(grad, g.load(mask), scale), out);
}

void aclnnDropoutV3Grad(Graph& g, Input gradY, Input mask, double scale, Output gradX) {
  const Value grad = loadToDrop(g, gradY, mask, gradX);
  g.store(grad * cast(unpackMask(g.load(mask), grad.shape()), grad.dtype()) * scale, gradX);
}

void aclnnDropoutDoMask(Graph& g, Input self, Input mask, double prob, Output out) {
  requireProbability("prob", prob);
  const Value x = loadToDrop(g, self, mask, out);
  if (prob == 0 || prob == 1) return g.store(prob == 0 ? x : g.constant(0, out.dtype()), out);
  g.store(scaledOrDropped(x, g.load(mask), scaleAfterDropping(prob)), out);
}

void aclnnDropoutGenMask(Graph& g, IntArray shape, double prob, int64_t seed, int64_t offset, Output out) {
  generateMask(g, shape, prob, {g, seed, offset}, out);
}

void aclnnDropoutGenMaskV2(Graph& g, IntArray shape, double prob, int64_t seed, int64_t offset, DType probDataType,
                           Output out) {
  requireDroppable(probDataType);
  generateMask(g, shape, prob, {g, seed, offset}, out);
}

void aclnnDropoutGenMaskV2Tensor(Graph& g, IntArray shape, double prob, Input seed, Input base, int64_t offset,
                                 DType probDataType, Output out) {
  requireDroppable(probDataType);
  generateMask(g, shape, prob, seedInMemory(g, seed, base, offset), out);
}

}  // namespace foothill::ops
