// RMS norms that give codes. Nothing is rounded before the codes are.
#include "ops/common/row_codes.h"
#include "ops/norm/lines.h"
#include "ops/norm/quantising_calls.h"

namespace foothill::ops {
namespace {

constexpr ChipDTypes kNormCodes{.any = kFloat8 | kFourBitCodes | DTypeSet{DType::kI8},
                                .ascend910B = {DType::kI8, DType::kI32}};
constexpr DTypeSet kZeroPoints = kSingleOrHalf | DTypeSet{DType::kI8, DType::kI32};

// The axes that gamma spans, along which the other factors run too.
class NormLine {
 public:
  NormLine(Graph& g, Input x, Input gamma)
      : g_(g), gamma_(gamma), shape_(x.shape().part(x.rank() - rmsAxisCount(x, gamma), x.rank())) {}

  int axisCount() const { return shape_.size(); }
  Normalised normalised(Value x, double epsilon) const { return rmsNorm(x, axisCount(), g_.load(gamma_), epsilon); }
  Value factors(OptionalInput given) const { return loadRowFactors(g_, given, shape_); }
  Value shifted(Value y, OptionalInput beta) const { return affine(y, {}, loadShaped(g_, beta, shape_, DType::kF32)); }
  void storeAsCodes(Value y, OptionalInput scale, OptionalInput offset, bool divides, Output out) const {
    storeCodes(g_, quantized(rescaled(y, factors(scale), factors(offset), divides), codesOf(out)), out);
  }

 private:
  Graph& g_;
  Operand gamma_;
  Shape shape_;
};

}  // namespace

extern constexpr Rules aclnnRmsNormQuantRules{
    kAccumulated,
    {rule::dtypes("x gamma beta scale", kQuantisable), rule::sameDType("x gamma beta").on(kChips),
     rule::sameDType("x scale").on(k910B), rule::dtypes("offset", {.any = kZeroPoints, .ascend910B = {DType::kI8}}),
     rule::dtypes("y", kNormCodes), kGammaHasAnAxis, rule::ranks("gamma beta", 1, 2).on(kChips),
     rule::notEmpty("x").on(kChips), rule::rank("scale offset", 1).on(k910B),
     rule::extent("scale offset", 0, 1, 1).on(k910B)}};
void aclnnRmsNormQuant(Graph& g, const QuantisedNorm& call) {
  const NormLine line(g, call.x, call.gamma);
  const Normalised result = line.normalised(g.loadWide(call.x), call.epsilon);
  line.storeAsCodes(line.shifted(result.values, call.beta), call.scale, call.offset, call.divMode, call.y);
  storeShaped(result.reciprocalDeviation, outputIf(call.outputRstd, call.rstd));
}

extern constexpr Rules aclnnRmsNormQuantV3Rules{
    kAccumulated, {rule::like(aclnnRmsNormQuantRules), rule::dtypes("rstd", {DType::kF32})}};
void aclnnRmsNormQuantV3(Graph& g, const QuantisedNorm& call) { aclnnRmsNormQuant(g, call); }

extern constexpr Rules aclnnAddRmsNormQuantRules{
    kAccumulated,
    {rule::dtypes("x1 gamma", kQuantisable), rule::sameDType("x1 x2 xOut"), rule::sameDType("x1 gamma").on(kChips),
     rule::dtypes("scales1 scales2", {.any = kSingleOrHalf, .ascend910B = {DType::kF32, DType::kBF16}}),
     rule::dtypes("zeroPoints1 zeroPoints2", {.any = kZeroPoints, .ascend910B = {DType::kI32, DType::kBF16}}),
     rule::dtypes("y1Out", kCodesOfAByte), rule::sameDType("y1Out y2Out"), kGammaHasAnAxis, rule::range("axis", -1, -1),
     rule::sameDType("scales1 scales2").on(k910B), rule::sameDType("zeroPoints1 zeroPoints2").on(k910B)}};
void aclnnAddRmsNormQuant(Graph& g, const QuantisedNormOfSum& call) {
  if (g.chip() == Chip::k910B) {
    const bool allAlike = call.x1.dtype() == DType::kBF16;
    require::dtypeBeside(call.scales1, {allAlike ? DType::kBF16 : DType::kF32}, call.x1);
    require::dtypeBeside(call.zeroPoints1, {allAlike ? DType::kBF16 : DType::kI32}, call.x1);
  }
  for (const Operand* each : {&call.xOut, &call.rmsNormOut}) requireShapeKept(call.x1, *each);
  const NormLine line(g, call.x1, call.gamma);
  const Value x = loadSum(g, call.x1, call.x2);
  const Value normalised = line.normalised(x, call.epsilon).values;
  const Value y = line.shifted(normalised, call.beta);
  g.store(x, call.xOut);
  g.store(normalised, call.rmsNormOut);
  line.storeAsCodes(y, call.scales1, call.zeroPoints1, call.divMode, call.y1Out);
  // A caller that has no use for y2Out may pass a placeholder.
  if (!call.scales2 && !call.zeroPoints2 && (!call.y2Out || call.y2Out.shape() != x.shape())) return;
  line.storeAsCodes(y, call.scales2, call.zeroPoints2, call.divMode, outputIf(true, call.y2Out));
}

extern constexpr Rules aclnnAddRmsNormQuantV2Rules{
    kAccumulated,
    {rule::like(aclnnAddRmsNormQuantRules), rule::sameDType("gamma beta"), rule::sameDType("x1 rmsNormOut")}};
void aclnnAddRmsNormQuantV2(Graph& g, const QuantisedNormOfSum& call) { aclnnAddRmsNormQuant(g, call); }

extern constexpr Rules aclnnAddRmsNormDynamicQuantV2Rules{
    kAccumulated,
    {rule::dtypes("x1 gamma smoothScale1 smoothScale2 beta", kQuantisable), rule::sameDType("x1 x2 xOut"),
     rule::sameDType("x1 gamma smoothScale1 smoothScale2 beta").on(kChips), rule::dtypes("y1Out", kNormCodes),
     rule::sameDType("y1Out y2Out"), rule::dtypes("scale1Out scale2Out", {DType::kF32}), rule::ranks("x1", 2, kMaxRank),
     rule::rank("gamma", 1), rule::notEmpty("x1").on(k910B)}};
void aclnnAddRmsNormDynamicQuantV2(Graph& g, Input x1, Input x2, Input gamma, OptionalInput smoothScale1,
                                   OptionalInput smoothScale2, OptionalInput beta, double epsilon,
                                   OptionalBoolArray outputMask, Output y1Out, Output y2Out, Output xOut,
                                   OptionalOutput scale1Out, OptionalOutput scale2Out) {
  require::sameShape(xOut, x1);
  if (outputMask.empty() && smoothScale2 && !smoothScale1) {
    refuse("{} is given, but it needs smoothScale1 or an outputMask", smoothScale2.name());
  }
  const auto [first, second] = outputMask.empty() ? std::array{y1Out, outputIf(static_cast<bool>(smoothScale2), y2Out)}
                                                  : outputsIf(outputMask, y1Out, y2Out);
  if (!first && !second) refuse("outputMask asks for neither y1Out nor y2Out");
  const NormLine line(g, x1, gamma);
  const Value x = loadSum(g, x1, x2);
  const Value y = line.shifted(line.normalised(x, epsilon).values, beta);
  const auto storePair = [&](OptionalInput smoothing, OptionalOutput out, OptionalOutput scaleOut) {
    if (!out && smoothing) refuse("{} is given, but outputMask does not ask for its output", smoothing.name());
    if (!out) return;
    const Value scaled = scaledByRows(affine(y, line.factors(smoothing), {}), codesOf(out), outputIf(true, scaleOut));
    storeCodes(g, quantized(scaled, codesOf(out)), out);
  };
  g.store(x, xOut);
  storePair(smoothScale1, first, scale1Out);
  storePair(smoothScale2, second, scale2Out);
}

extern constexpr Rules aclnnRmsNormGradQuantRules{
    kAccumulated,
    {rule::dtypes("x rstd gamma scalesX dgammaOut", kSingleOrHalf), rule::sameDType("x dy"),
     rule::dtypes("offsetX", kZeroPoints), rule::dtypes("dxOut", kCodesOfAByte), kGammaHasAnAxis,
     rule::words("quantMode", "static")}};
void aclnnRmsNormGradQuant(Graph& g, Input dy, Input x, Input rstd, Input gamma, Input scalesX, OptionalInput offsetX,
                           OptionalText /*quantMode*/, bool divMode, Output dxOut, Output dgammaOut) {
  require::sameShape(dy, x);
  const NormLine line(g, x, gamma);
  const Value dx = lineGradient(dy, g.loadWide(x), line.axisCount(), {}, rstd, gamma, dgammaOut, {});
  line.storeAsCodes(dx, scalesX, offsetX, divMode, dxOut);
}

}  // namespace foothill::ops
