// Rounding to codes and back, for training a model that will be quantised.
#include "ops/common/definition.h"

namespace foothill::ops {
namespace {

constexpr Rules kFakeQuant{kExact,
                           {rule::dtypes("self scale", kSingleOrHalf), rule::sameDType("self out"),
                            rule::dtypes("zeroPoint", {.any = kIndices, .chips = DTypeSet{DType::kI32}}),
                            rule::dtypes("mask", DTypeSet{DType::kBool})}};

// `scale` and `zeroPoint` take the shape `along`, which broadcasts to self.
void storeFakeQuant(Graph& g, Input self, Input scale, Input zeroPoint, Dims along, bool enabled, int64_t quantMin,
                    int64_t quantMax, Output out, Output mask) {
  require::within("quantMax", quantMax, quantMin);
  require::sameShape(out, self);
  require::sameShape(mask, self);
  const Value x = g.loadWide(self);
  const Value step = reshape(g.loadWide(scale), along);
  const Value zero = reshape(g.load(zeroPoint, DType::kF32), along);
  // PyTorch multiplies by the reciprocal, which decides some ties, and takes NaN to the least code.
  const Value code = round(x * (1 / step)) + zero;
  const Value clamped = where(code >= quantMin, minimum(code, quantMax), quantMin);
  g.store(enabled ? (clamped - zero) * step : x, out);
  g.store(enabled ? equal(code, clamped) : g.constant(1, DType::kBool), mask);
}

}  // namespace

extern constexpr Rules aclnnFakeQuantPerTensorAffineCachemaskRules = kFakeQuant;
void aclnnFakeQuantPerTensorAffineCachemask(Graph& g, Input self, Input scale, Input zeroPoint, float fakeQuantEnabled,
                                            int64_t quantMin, int64_t quantMax, Output out, Output mask) {
  require::oneElement(scale);
  require::oneElement(zeroPoint);
  storeFakeQuant(g, self, scale, zeroPoint, {}, fakeQuantEnabled >= 1, quantMin, quantMax, out, mask);
}

extern constexpr Rules aclnnFakeQuantPerChannelAffineCachemaskRules{
    kExact, {rule::like(kFakeQuant), rule::ranks("self", 1, kMaxRank)}};
void aclnnFakeQuantPerChannelAffineCachemask(Graph& g, Input self, Input scale, Input zeroPoint, int64_t axis,
                                             int64_t quantMin, int64_t quantMax, Output out, Output mask) {
  const int channels = require::axisOf(self, "axis", axis);
  require::shapeIs(scale, Shape{self.shape()[channels]});
  require::sameShape(zeroPoint, scale);
  const Shape along = reduced(self.shape(), Axes::all(self.rank()) - Axes::only(channels), true);
  storeFakeQuant(g, self, scale, zeroPoint, along, true, quantMin, quantMax, out, mask);
}

}  // namespace foothill::ops
