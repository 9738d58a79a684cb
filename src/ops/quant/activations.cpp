// The activations between two quantised products, with the scaling on either side.
#include <string_view>

#include "math/axis.h"
#include "math/gates.h"
#include "math/indexed.h"
#include "math/segments.h"
#include "ops/common/row_codes.h"
#include "ops/common/scaled_blocks.h"
#include "ops/quant/gated_calls.h"

namespace foothill::ops {
namespace {

constexpr Rule kStaticOrDynamic = rule::words("quantMode", "static dynamic");
constexpr Rules kRowGroups{kFunction,
                           {rule::ranks("x", 2, kMaxRank), rule::rank("groupIndex", 1), rule::notEmpty("groupIndex")}};

bool findsScales(OptionalText quantMode) { return quantMode != nullptr && std::string_view(quantMode) == "dynamic"; }

// The rows of an x, along its last axis, in consecutive groups. Without a list of groups they are all one.
class GroupedRows {
 public:
  GroupedRows(Graph& g, Input x, OptionalInput groupIndex, bool listsCounts)
      : g_(g), leading_(x.shape().part(0, x.rank() - 1)), count_(groupIndex ? groupIndex.count() : 1) {
    if (!groupIndex) return;
    const Value given = g.load(groupIndex, DType::kI64);
    groupOfRow_ = segmentOfEach(listsCounts ? scan(FOOTHILL_REDUCTION_SUM, given, 0) : given, elementCount(leading_));
  }

  // What each row takes of `factors`, which has `width` numbers for each group, or one.
  Value spread(OptionalInput factors, int64_t width) const {
    if (!factors) return {};
    if (factors.count() == count_) width = 1;
    if (factors.count() != elementCount(Shape{count_, width})) {
      refuse("{} has shape {}, but must have shape [{}, {}] or [{}]", factors.name(), factors.shape(), count_, width,
             count_);
    }
    const Value table = wide(reshape(g_.load(factors), Shape{count_, width}));
    if (count_ == 1) return flatten(table);
    return reshape(selectAlong(table, 0, minimum(groupOfRow_, count_ - 1)), withLast(width));
  }
  // One number for each row.
  Value own(OptionalInput factors) const {
    if (!factors) return {};
    if (factors.count() != elementCount(leading_)) {
      refuse("{} has shape {}, but must have as many elements as {}", factors.name(), factors.shape(), Dims(leading_));
    }
    return reshape(g_.load(factors), withLast(1));
  }
  // With zeros in the rows of no group.
  Value kept(Value x) const { return groupOfRow_ ? where(reshape(groupOfRow_ < count_, withLast(1)), x, 0) : x; }

 private:
  Shape withLast(int64_t extent) const {
    Shape shape = leading_;
    shape.push(extent);
    return shape;
  }

  Graph& g_;
  Shape leading_;
  int64_t count_;
  Value groupOfRow_;
};

Value requantisedGate(Value x, int axis, const RequantisedSwiglu& call) {
  if (call.swigluMode == 0) return swiglu(x, axis, sideOf(call.activateLeft));
  return swiglu(x, axis, call.swigluMode == 1 ? GateSide::kEven : sideOf(call.activateLeft),
                GateLimits{call.clampLimit, call.gluAlpha, call.gluBias});
}

}  // namespace

extern constexpr Rules aclnnDequantSwigluQuantRules{
    kFunction,
    {rule::dtypes("x", {.any = kSingleOrHalf | DTypeSet{DType::kI32}, .chips = kHalves | DTypeSet{DType::kI32}}),
     rule::dtypes("weightScale activationScale scaleOut", {DType::kF32}),
     rule::dtypes("bias", kSingleOrHalf | DTypeSet{DType::kI32}), rule::dtypes("quantScale quantOffset", kSingleOrHalf),
     rule::dtypes("groupIndex", {.any = kIndices, .ascend910B = {DType::kI64}}), rule::dtypes("yOut", kCodesOfAByte),
     rule::like(kRowGroups), kStaticOrDynamic}};
void aclnnDequantSwigluQuant(Graph& g, const RequantisedSwiglu& call) {
  const int last = call.x.rank() - 1;
  const int axis = require::axisOf(call.x, "activateDim", call.activateDim);
  const bool dynamic = findsScales(call.quantMode);
  if (call.groupIndex && axis != last) refuse("activateDim is {}, but groups need the last axis", call.activateDim);
  if (call.quantOffset && dynamic) refuse("{} is given, but the dynamic mode has none", call.quantOffset.name());
  for (const Operand* each : {&call.activationScale, &call.bias}) {
    if (*each && call.x.dtype() != DType::kI32) refuse("{} is given, but it needs an x of INT32", each->name());
  }
  const int64_t width = call.x.shape()[last];
  if (g.chip() == Chip::k910B && call.groupIndex && (width % 128 != 0 || width / 2 > 10496)) {
    refuse("x has shape {}, but with groups each half must be a multiple of 64, and at most 10496", call.x.shape());
  }

  const GroupedRows rows(g, call.x, call.groupIndex, true);
  const Scaling scaling = scalingOf(rows.spread(call.weightScale, width), {}, rows.own(call.activationScale),
                                    rows.spread(call.bias, width));
  const Value gated = requantisedGate(cast(scaledSums(g.load(call.x), scaling), DType::kF32), axis, call);
  const Value y = rows.kept(rescaled(gated, rows.spread(call.quantScale, gated.extent(-1)),
                                     rows.spread(call.quantOffset, gated.extent(-1)), !dynamic));
  if (!dynamic) g.store(g.constant(0, DType::kF32), call.scaleOut);
  storeRoundedCodes(dynamic ? scaledByRows(y, call.yOut.dtype(), call.scaleOut) : y, call.roundMode, call.yOut);
}

extern constexpr Rules aclnnDequantSwigluQuantV2Rules{
    kFunction,
    {rule::like(aclnnDequantSwigluQuantRules), rule::words("roundMode", "rint round floor ceil trunc"),
     rule::words("roundMode", "rint").on(k910B), rule::range("swigluMode", 0, 2), rule::range("clampLimit", 0)}};
void aclnnDequantSwigluQuantV2(Graph& g, const RequantisedSwiglu& call) {
  require::namedBy(call.dstType, call.yOut);
  aclnnDequantSwigluQuant(g, call);
}

extern constexpr Rules aclnnSwiGluQuantRules{
    kFunction,
    {rule::dtypes("x", kSingleOrHalf), rule::dtypes("smoothScales offsets scaleOut", {DType::kF32}),
     rule::dtypes("groupIndex", {.any = kIndices, .chips = {DType::kI32}}), rule::dtypes("yOut", {DType::kI8}),
     rule::like(kRowGroups), rule::extent("x", -1, 0, 8192).on(kChips), kStaticOrDynamic}};
void aclnnSwiGluQuant(Graph& g, const QuantisedSwiglu& call) {
  const auto codes = static_cast<DType>(call.dstType);
  const bool dynamic = findsScales(call.quantMode);
  const GroupedRows rows(g, call.x, call.groupIndex, call.groupListType == 1);
  const Value gated = swiglu(g.load(call.x), call.x.rank() - 1, sideOf(call.activateLeft));
  const int64_t width = gated.extent(-1);
  if (codes == DType::kI4 && width % 2 != 0) {
    refuse("x has shape {}, but for 4-bit codes its last extent must be a multiple of 4", call.x.shape());
  }
  const Value offsets = dynamic ? Value() : rows.spread(call.offsets, width);
  Value y = rows.kept(rescaled(gated, rows.spread(call.smoothScales, width), offsets, false));
  if (dynamic) {
    const Value factors = largestCode(codes) / rowPeaks(y);
    storeRowScales(rows.kept(factors), call.scaleOut);
    y = y * factors;
  } else {
    g.store(g.constant(0, DType::kF32), call.scaleOut);
  }
  storeCodes(g, codes == DType::kI4 ? packedInPairs(quantized(y, codes)) : quantized(y, codes), call.yOut);
}

extern constexpr Rules aclnnSwiGluQuantV2Rules{
    kFunction,
    {rule::like(aclnnSwiGluQuantRules), rule::range("groupListType", 0, 1),
     rule::oneOf("dstType", {static_cast<int32_t>(DType::kI8), static_cast<int32_t>(DType::kI4)})}};
void aclnnSwiGluQuantV2(Graph& g, const QuantisedSwiglu& call) { aclnnSwiGluQuant(g, call); }

extern constexpr Rules aclnnClippedSwigluRules{kFunction,
                                               {rule::dtypes("x", kSingleOrHalf), rule::sameDType("x out"),
                                                rule::dtypes("groupIndex", {.any = kIndices, .chips = {DType::kI64}}),
                                                rule::like(kRowGroups), rule::range("limit", 0)}};
void aclnnClippedSwiglu(Graph& g, Input x, OptionalInput groupIndex, int64_t dim, double alpha, double limit,
                        double bias, bool interleaved, Output out) {
  const int axis = require::axisOf(x, "dim", dim);
  Value y = swiglu(g.load(x), axis, interleaved ? GateSide::kEven : GateSide::kLeft, GateLimits{limit, alpha, bias});
  require::shapeIs(out, y.shape());
  if (groupIndex) {
    const Shape rows = reduced(x.shape(), Axes::range(axis, x.rank()), true);
    y = where(reshape(iota(g, elementCount(rows)), rows) < sum(g.load(groupIndex, DType::kI64), 0), y, 0);
  }
  g.store(y, out);
}

extern constexpr Rules aclnnGeluQuantRules{
    kFunction,
    {rule::dtypes("self inputScale inputOffset", kSingleOrHalf), rule::dtypes("y", kCodesOfAByte),
     rule::dtypes("outScale", {DType::kF32}), rule::ranks("self", 1, kMaxRank), rule::words("approximate", "none tanh"),
     kStaticOrDynamic, rule::words("roundMode", "rint round")}};
void aclnnGeluQuant(Graph& g, Input self, OptionalInput inputScale, OptionalInput inputOffset, Text approximate,
                    Text quantMode, OptionalText roundMode, int64_t dstType, Output y, OptionalOutput outScale) {
  require::namedBy(dstType, y);
  const bool dynamic = findsScales(quantMode);
  if (!dynamic && !inputScale) refuse("inputScale is null, but the static mode needs it");
  const Value x = g.loadWide(self);
  const Shape row{x.extent(-1)};
  const Value scaled =
      rescaled(std::string_view(approximate) == "tanh" ? geluTanh(x) : gelu(x), loadRowFactors(g, inputScale, row),
               dynamic ? Value() : loadRowFactors(g, inputOffset, row), false);
  if (dynamic && !outScale) refuse("outScale is null, but the dynamic mode needs it");
  storeRoundedCodes(dynamic ? scaledByRows(scaled, y.dtype(), outScale) : scaled, roundMode, y);
}

extern constexpr Rules aclnnDequantBiasRules{
    kExact,
    {rule::dtypes("x", {DType::kI32}), rule::dtypes("weightScale", {DType::kF32, DType::kBF16}),
     rule::dtypes("activateScale", {DType::kF32}), rule::dtypes("bias", kSingleOrHalf | DTypeSet{DType::kI32}),
     rule::dtypes("out", kHalves), rule::ranks("x", 2, kMaxRank)}};
void aclnnDequantBias(Graph& g, Input x, Input weightScale, OptionalInput activateScale, OptionalInput bias,
                      int64_t outputDtype, Output out) {
  require::sameShape(out, x);
  if (outputDtype != static_cast<int64_t>(out.dtype())) {
    refuse("outputDtype is {}, but out has dtype {}", outputDtype, out.dtype());
  }
  const GroupedRows rows(g, x, {}, false);
  const int64_t width = x.shape()[x.rank() - 1];
  const Scaling scaling =
      scalingOf(rows.spread(weightScale, width), {}, rows.own(activateScale), rows.spread(bias, width));
  g.store(scaledSums(g.load(x), scaling), out);
}

}  // namespace foothill::ops
