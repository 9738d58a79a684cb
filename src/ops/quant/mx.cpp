// Into the MX formats and back, alone or after a norm or a SwiGLU.
#include "math/axis.h"
#include "math/gates.h"
#include "math/norms.h"
#include "math/quantize.h"
#include "math/segments.h"
#include "ops/common/elements.h"
#include "ops/common/optional_outputs.h"
#include "ops/quant/block_calls.h"

namespace foothill::ops {
namespace {

constexpr Rule kMxRounding = rule::words("roundMode", "rint round floor");
constexpr Rules kIntoMx{kExact,
                        {rule::dtypes("x", kSingleOrHalf), rule::ranks("x", 1, kMaxRank - 1), kMxRounding,
                         rule::dtypes("y yOut y1Out y2Out", kMxCodes),
                         rule::dtypes("mxscale mxscaleOut mxscale1Out mxscale2Out", {DType::kE8M0}),
                         rule::range("scaleAlg", 0, 2), rule::range("dstTypeMax maxLowBound", 0)}};
constexpr Rules kMxGroups{
    kExact, {rule::dtypes("groupIndex", kIndices), rule::rank("groupIndex", 1), rule::notEmpty("groupIndex")}};

Value loadEnds(Graph& g, OptionalInput groupIndex) { return groupIndex ? g.load(groupIndex, DType::kI64) : Value(); }

// With zeros after the last group.
Value withinGroups(Value x, int axis, Value ends) {
  if (!ends) return x;
  const Value segments = segmentOfEach(ends, x.extent(axis));
  return where(withUnitAxes(segments < ends.count(), x.rank() - 1 - fromEnd(axis, x.rank())), x, 0);
}

void storeMxQuant(Graph& g, const MxQuant& call, int axis) {
  require::namedBy(call.dstType, call.y);
  const Value x = g.load(call.x);
  storeMx(x, AxisBlocks(x, axis, call.blocksize, loadEnds(g, call.groupIndex), 2),
          {call.scaleAlg, call.dstTypeMax, call.maxLowBound}, call.roundMode, call.y, call.mxscale);
}

void storeBothWays(Value x, const MxQuantBothWays& call) {
  require::namedBy(call.dstType, call.y1Out);
  const Value ends = loadEnds(*x.graph, call.groupIndex);
  const MxScaling scaling{call.scaleAlg, call.dstTypeMax};
  storeMx(withinGroups(x, -2, ends), mxBlocks(x, -1), scaling, call.roundMode, call.y1Out, call.mxscale1Out);
  storeMx(x, mxBlocks(x, -2, ends), scaling, call.roundMode, call.y2Out, call.mxscale2Out);
}

}  // namespace

extern constexpr Rules aclnnDynamicMxQuantRules{
    kExact, {rule::like(kIntoMx), rule::range("blocksize", 1, 1024), rule::multipleOf("blocksize", 32)}, k910B};
extern constexpr Rules aclnnDynamicMxQuantV2Rules = aclnnDynamicMxQuantRules;
extern constexpr Rules aclnnDynamicMxQuantV3Rules = aclnnDynamicMxQuantRules;

void aclnnDynamicMxQuant(Graph& g, const MxQuant& call) {
  storeMxQuant(g, call, require::axisOf(call.x, "axis", call.axis));
}
void aclnnDynamicMxQuantV2(Graph& g, const MxQuant& call) { aclnnDynamicMxQuant(g, call); }
void aclnnDynamicMxQuantV3(Graph& g, const MxQuant& call) { aclnnDynamicMxQuant(g, call); }

extern constexpr Rules aclnnGroupedDynamicMxQuantRules{kExact,
                                                       {rule::like(kIntoMx), rule::like(kMxGroups), rule::rank("x", 2),
                                                        rule::oneOf("blocksize", {32}), rule::given("groupIndex")},
                                                       k910B};
extern constexpr Rules aclnnGroupedDynamicMxQuantV2Rules = aclnnGroupedDynamicMxQuantRules;

void aclnnGroupedDynamicMxQuant(Graph& g, const MxQuant& call) { storeMxQuant(g, call, 0); }
void aclnnGroupedDynamicMxQuantV2(Graph& g, const MxQuant& call) { storeMxQuant(g, call, 0); }

extern constexpr Rules aclnnDynamicMxQuantWithDualAxisRules{
    kExact, {rule::like(kIntoMx), rule::sameDType("y1Out y2Out"), rule::ranks("x", 2, kMaxRank - 1)}, k910B};
extern constexpr Rules aclnnDynamicMxQuantWithDualAxisV2Rules = aclnnDynamicMxQuantWithDualAxisRules;

void aclnnDynamicMxQuantWithDualAxis(Graph& g, const MxQuantBothWays& call) { storeBothWays(g.load(call.x), call); }
void aclnnDynamicMxQuantWithDualAxisV2(Graph& g, const MxQuantBothWays& call) { storeBothWays(g.load(call.x), call); }

extern constexpr Rules aclnnDynamicBlockMxQuantRules{
    kExact, {rule::like(kIntoMx), rule::ranks("x", 2, kMaxRank - 1)}, k910B};
void aclnnDynamicBlockMxQuant(Graph& g, Input x, OptionalText roundMode, int64_t dstType, int64_t scaleAlg,
                              double dstTypeMax, Output yOut, Output mxscale1Out, Output mxscale2Out) {
  require::namedBy(dstType, yOut);
  const Value values = g.load(x);
  const AxisBlocks down = mxBlocks(values, -2);
  const AxisBlocks across = mxBlocks(values, -1);
  const Value powers = MxScaling{scaleAlg, dstTypeMax}.powers(down.peaks(across.peaks(values)), yOut.dtype());
  const Value ofRows = down.spread(powers);
  storeRoundedCodes(across.divided(values, maximum(ofRows, kLeastOfE8M0)), roundMode, yOut);
  storeMxScales(ofRows, -1, mxscale1Out);
  storeMxScales(across.spread(powers), -2, mxscale2Out);
}

extern constexpr Rules aclnnDynamicDualLevelMxQuantRules{
    kExact,
    {rule::dtypes("x", {.any = kSingleOrHalf, .chips = kHalves}), rule::dtypes("yOut", {DType::kE2M1}),
     rule::dtypes("level0ScaleOut", {DType::kF32}), rule::dtypes("level1ScaleOut", {DType::kE8M0}),
     rule::ranks("x", 1, kMaxRank - 1), rule::notEmpty("x").on(kChips), rule::absent("smoothScale"), kMxRounding,
     rule::range("level0BlockSize", 1), rule::oneOf("level0BlockSize", {512}).on(kChips),
     rule::oneOf("level1BlockSize", {32})},
    k910B};
void aclnnDynamicDualLevelMxQuant(Graph& g, Input x, OptionalInput /*smoothScale*/, OptionalText roundMode,
                                  int64_t level0BlockSize, int64_t level1BlockSize, Output yOut, Output level0ScaleOut,
                                  Output level1ScaleOut) {
  const Value values = g.load(x);
  const AxisBlocks coarse(values, -1, level0BlockSize);
  const Value scales = coarse.peaks(values) / largestCode(DType::kE2M1);
  const Value scaled = cast(coarse.divided(values, where(equal(scales, 0), 1, scales)), x.dtype());
  storeMx(scaled, AxisBlocks(values, -1, level1BlockSize), {}, roundMode, yOut, level1ScaleOut);
  storeElements(g, scales, level0ScaleOut);
}

extern constexpr Rules aclnnAntiMxQuantRules{kExact,
                                             {rule::dtypes("x", kMxCodes), rule::dtypes("mxscale", {DType::kE8M0}),
                                              rule::dtypes("y", kSingleOrHalf), rule::ranks("x", 1, kMaxRank - 1)},
                                             k910B};
void aclnnAntiMxQuant(Graph& g, Input x, Input mxscale, int64_t axis, int64_t dstType, Output y) {
  require::namedBy(dstType, y);
  require::sameShape(y, x);
  const Value codes = loadCodes(g, x);
  const AxisBlocks blocks = mxBlocks(codes, require::axisOf(x, "axis", axis));
  g.store(blocks.multiplied(codes, loadMxScales(mxscale, codes, blocks), y.dtype()), y);
}

extern constexpr Rules aclnnRmsNormDynamicMxQuantRules{
    kAccumulated,
    {rule::like(kIntoMx), rule::dtypes("gamma beta", kSingleOrHalf), rule::sameDType("x x2 xOut"),
     rule::dtypes("rstdOut", {DType::kF32}), rule::range("epsilon", 0)},
    k910B};
void aclnnRmsNormDynamicMxQuant(Graph& g, const MxQuantOfNorm& call) {
  require::namedBy(call.dstType, call.yOut);
  for (const Operand* each : {&call.x2, &call.xOut}) {
    if (*each) require::sameShape(*each, call.x);
  }
  const Value x = call.x2 ? g.loadWide(call.x) + g.loadWide(call.x2) : g.loadWide(call.x);
  require::shapeIs(call.gamma, Shape{x.extent(-1)});
  if (call.beta) require::sameShape(call.beta, call.gamma);
  const Value normalised = rmsNorm(x, 1, g.load(call.gamma), call.epsilon).values;
  const Value y = call.beta ? normalised + g.loadWide(call.beta) : normalised;
  storeMx(y, mxBlocks(y, -1), {call.scaleAlg}, call.roundMode, call.yOut, call.mxscaleOut);
  g.store(x, call.xOut);
  if (!call.outputRstd) return;
  // op-plugin expects exactly 1000 of zeros and 1e-6, which a root and a quotient in F32 miss.
  const Value squares = cast(mean(square(x), Axes::only(x.rank() - 1)), DType::kF64);
  storeElements(g, rsqrt(squares + call.epsilon), outputIf(true, call.rstdOut));
}

extern constexpr Rules aclnnAddRmsNormDynamicMxQuantRules{
    kAccumulated, {rule::like(aclnnRmsNormDynamicMxQuantRules), rule::given("x2")}, k910B};
void aclnnAddRmsNormDynamicMxQuant(Graph& g, const MxQuantOfNorm& call) { aclnnRmsNormDynamicMxQuant(g, call); }

extern constexpr Rules aclnnSwigluMxQuantRules{
    kFunction,
    {rule::like(kIntoMx), rule::like(kMxGroups), rule::ranks("x", 2, kMaxRank - 1),
     rule::range("swigluMode groupMode", 0, 1), rule::range("clampLimit", 0)},
    k910B};
void aclnnSwigluMxQuant(Graph& g, const MxQuantOfSwiglu& call) {
  require::namedBy(call.dstType, call.yOut);
  const int halved = require::axisOf(call.x, "activateDim", call.activateDim);
  const int axis = require::axisOf(call.x, "axis", call.axis);
  const Value x = g.load(call.x);
  Value y = call.swigluMode == 0
                ? swiglu(x, halved, sideOf(call.activateLeft))
                : swiglu(x, halved, GateSide::kEven, GateLimits{call.clampLimit, call.gluAlpha, call.gluBias});
  Value ends = loadEnds(g, call.groupIndex);
  if (ends && call.groupMode == 0) ends = scan(FOOTHILL_REDUCTION_SUM, ends, 0);
  const bool alongRows = axis == x.rank() - 1;
  if (alongRows) y = reshape(withinGroups(flatten(y, 0, -2), 0, ends), y.shape());
  storeMx(y, mxBlocks(y, axis, alongRows ? Value() : ends), {call.scaleAlg, call.dstTypeMax}, call.roundMode, call.yOut,
          call.mxscaleOut);
}

extern constexpr Rules aclnnSwigluMxQuantWithDualAxisRules{
    kFunction, {rule::like(aclnnDynamicMxQuantWithDualAxisRules), rule::like(kMxGroups)}, k910B};
void aclnnSwigluMxQuantWithDualAxis(Graph& g, const MxQuantBothWays& call) {
  storeBothWays(swiglu(g.load(call.x), call.x.rank() - 1, sideOf(call.activateLeft)), call);
}

extern constexpr Rules aclnnSwigluBackwardMxQuantWithDualAxisRules{
    kFunction,
    {rule::like(aclnnSwigluMxQuantWithDualAxisRules), rule::given("yGrad"), rule::sameDType("x yGrad")},
    k910B};
void aclnnSwigluBackwardMxQuantWithDualAxis(Graph& g, const MxQuantBothWays& call) {
  require::rankIs(call.yGrad, call.x.rank());
  const Value gradient = g.loadWide(call.yGrad);
  const int64_t width = extentProduct("yGrad", gradient.extent(-1), 2);
  require::shapeIs(call.x, withExtent(gradient.shape(), gradient.rank() - 1, width));
  storeBothWays(swigluGradient(gradient, g.load(call.x), call.activateLeft), call);
}

}  // namespace foothill::ops
