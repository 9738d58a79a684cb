// Quantisers that are given their scales, and those that find them.
#include "math/quantize.h"
#include "ops/common/members.h"

#include <string_view>

#include "math/axis.h"
#include "math/indexed.h"
#include "math/segments.h"
#include "ops/common/codes.h"
#include "ops/quant/calls.h"

namespace foothill::ops {
namespace {

constexpr DTypeSet kWholeCodes = kFourBitCodes | DTypeSet{DType::kI8};
constexpr ChipDTypes kTargetCodes{.any = kWholeCodes | kFloat8, .ascend910B = kWholeCodes};

// As F32 that broadcasts to x: one value for all, or one for each place along `axis`.
Value loadAlong(Graph& g, Input parameter, Input x, int64_t axis) {
  if (!parameter) return {};
  const Value values = g.load(parameter, DType::kF32);
  if (values.count() == 1 && values.rank() <= std::max(x.rank(), 1)) return reshape(values, {});
  const int along = require::axisOf(x, "axis", axis);
  const Shape shape = reduced(x.shape(), Axes::all(x.rank()) - Axes::only(along), true);
  if (values.shape() != shape && values.shape() != Shape{elementCount(shape)}) {
    refuse("{} has shape {}, but must have shape [1], [{}] or {}", parameter.name(), parameter.shape(),
           elementCount(shape), shape);
  }
  return reshape(values, shape);
}

Value roundedAs(std::string_view mode, Value x, DType codes) {
  if (mode == "round") return x;
  if (kFloat8.contains(codes) || mode.empty()) {
    refuse(R"(roundMode is {}, but must be "round" for codes of {})", quoted(mode), codes);
  }
  if (mode == "floor") return floor(x);
  return mode == "ceil" ? ceil(x) : trunc(x);
}

void storeStaticQuant(Graph& g, const StaticQuant& call) {
  require::namedBy(call.dstType, call.y);
  const int axis = require::axisOf(call.x, "axis", call.axis);
  if (g.chip() == Chip::k910B && axis < call.x.rank() - 2) {
    refuse("axis is {}, but must be one of the last two of x, which has rank {}", call.axis, call.x.rank());
  }
  const Value scale = loadAlong(g, call.scale, call.x, axis);
  Value scaled = g.loadWide(call.x) * scale;
  if (call.sqrtMode) scaled = scaled * scale;
  if (call.offset) {
    require::sameShape(call.offset, call.scale);
    scaled = scaled + loadAlong(g, call.offset, call.x, axis);
  }
  const DType codes = codesOf(call.y);
  storeCodes(g, quantized(roundedAs(call.roundMode, scaled, codes), codes), call.y);
}

// x, times its smoothing scales if there are any. Those run along the axis that shares a scale.
Value smoothed(Graph& g, const DynamicQuant& call, bool perChannel) {
  const Value x = g.load(call.x);
  if (call.groupIndex && (!call.smoothScales || perChannel)) {
    refuse("{} is given, but it needs smoothScales, and a scale for each token or for all", call.groupIndex.name());
  }
  if (!call.smoothScales) return x;
  const int64_t length = x.extent(perChannel ? -2 : -1);
  if (!call.groupIndex) {
    require::shapeIs(call.smoothScales, Shape{length});
    return wide(x) * withUnitAxes(g.loadWide(call.smoothScales), perChannel ? 1 : 0);
  }
  require::shapeIs(call.smoothScales, Shape{call.groupIndex.count(), length});
  const Value groups =
      segmentOfEach(g.load(call.groupIndex, DType::kI64), elementCount(x.shape().part(0, x.rank() - 1)));
  return wide(x) * wide(reshape(selectAlong(g.load(call.smoothScales), 0, groups), x.shape()));
}

struct FoundScale {
  Value scale;
  Value offset;  // absent if it is 0
};

FoundScale findScale(Value x, Axes axes, DType codes, bool symmetrical, double largest) {
  if (x.count() == 0) return {full(*x.graph, reduced(x.shape(), axes, true), 0, DType::kF32)};
  if (symmetrical) return {amax(abs(wide(x)), axes) / largest};
  const Value most = amax(wide(x), axes);
  const Value range = most - amin(wide(x), axes);
  // Equal values would get an offset of NaN. PyTorch gives them this scale.
  constexpr double kFlatScale = 0x1p-23;
  const Value scale =
      where(equal(range, 0), kFlatScale, range / (largest - (kFloat8.contains(codes) ? -largest : leastCode(codes))));
  return {scale, largest - most / scale};
}

void storeDynamicQuant(Graph& g, const DynamicQuant& call, bool symmetrical) {
  const std::string_view mode = call.quantMode != nullptr ? call.quantMode : "";
  const bool perChannel = mode == "perchannel";
  const int rank = call.x.rank();
  const Axes axes = mode == "pertensor" ? Axes::all(rank) : Axes::only(rank - (perChannel ? 2 : 1));
  const Shape shape = mode == "pertensor" ? Shape{1} : reduced(call.x.shape(), axes, false);
  const DType codes = codesOf(call.yOut);
  if (call.dstTypeMax != 0 && (!kFloat8.contains(codes) || call.dstTypeMax > largestCode(codes))) {
    refuse("dstTypeMax is {}, but must be 0, or within the range of an 8-bit float yOut", call.dstTypeMax);
  }
  if (!symmetrical && !call.offsetOut) refuse("offsetOut is null, but isSymmetrical is false");

  const Value x = smoothed(g, call, perChannel);
  const auto [scale, offset] =
      findScale(x, axes, codes, symmetrical, call.dstTypeMax != 0 ? call.dstTypeMax : largestCode(codes));
  require::shapeIs(call.scaleOut, shape);
  if (call.offsetOut) require::shapeIs(call.offsetOut, shape);
  storeCodes(g, quantized(x, scale, offset, codes), call.yOut);
  g.store(reshape(scale, shape), call.scaleOut);
  g.store(offset ? reshape(offset, shape) : g.constant(0, DType::kF32), call.offsetOut);
}

}  // namespace

constexpr DTypeSet kAffineCodes{DType::kI8, DType::kU8, DType::kI32};
extern constexpr Rules aclnnQuantizeRules{
    kExact,
    {rule::dtypes("x", kSingleOrHalf),
     rule::dtypes("scales", {.any = kFloats, .chips = kSingleOrHalf, .ascend910B = {DType::kF32, DType::kBF16}}),
     rule::dtypes("zeroPoints", {.any = kAffineCodes | kSingleOrHalf | DTypeSet{DType::kI64},
                                 .ascend910B = kAffineCodes | DTypeSet{DType::kBF16}}),
     rule::dtypes("out", {.any = kAffineCodes | kFloat8, .ascend910B = kAffineCodes}), rule::sameDType("out dtype")}};

void aclnnQuantize(Graph& g, Input x, Input scales, OptionalInput zeroPoints, DType dtype, int32_t axis, Output out) {
  require::sameShape(out, x);
  g.store(quantized(g.load(x), loadAlong(g, scales, x, axis), loadAlong(g, zeroPoints, x, axis), dtype), out);
}

extern constexpr Rules aclnnAscendQuantRules{
    kExact,
    {rule::dtypes("x scale offset", kSingleOrHalf), rule::sameDType("x scale offset").on(k910B),
     rule::dtypes("y", kTargetCodes), rule::words("roundMode", "round floor ceil trunc")}};
extern constexpr Rules aclnnAscendQuantV3Rules = aclnnAscendQuantRules;

void aclnnAscendQuant(Graph& g, const StaticQuant& call) { storeStaticQuant(g, call); }
void aclnnAscendQuantV3(Graph& g, const StaticQuant& call) { storeStaticQuant(g, call); }

extern constexpr Rules aclnnDynamicQuantRules{
    kExact,
    {rule::dtypes("x smoothScales", {.any = kSingleOrHalf, .chips = kHalves}),
     rule::sameDType("x smoothScales").on(kChips), rule::dtypes("yOut", kTargetCodes),
     rule::dtypes("scaleOut", {DType::kF32}), rule::ranks("x", 2, kMaxRank)}};
extern constexpr Rules aclnnDynamicQuantV2Rules{
    kExact,
    {rule::like(aclnnDynamicQuantRules), rule::dtypes("groupIndex", {.any = kIndices, .chips = {DType::kI32}}),
     rule::dtypes("offsetOut", {DType::kF32}), rule::rank("groupIndex", 1), rule::notEmpty("groupIndex"),
     rule::extent("groupIndex", 0, 1, 1024).on(k910B)}};
extern constexpr Rules aclnnDynamicQuantV3Rules{
    kExact,
    {rule::like(aclnnDynamicQuantV2Rules), rule::words("quantMode", "pertoken pertensor perchannel"),
     rule::words("quantMode", "pertoken").on(k910B)}};
extern constexpr Rules aclnnDynamicQuantV4Rules{kExact,
                                                {rule::like(aclnnDynamicQuantV3Rules), rule::range("dstTypeMax", 0)}};

void aclnnDynamicQuant(Graph& g, const DynamicQuant& call) { storeDynamicQuant(g, call, true); }

void aclnnDynamicQuantV2(Graph& g, const DynamicQuant& call) {
  require::namedBy(call.dstType, call.yOut);
  storeDynamicQuant(g, call, !call.offsetOut);
}

void aclnnDynamicQuantV3(Graph& g, const DynamicQuant& call) {
  require::namedBy(call.dstType, call.yOut);
  storeDynamicQuant(g, call, call.isSymmetrical);
}

void aclnnDynamicQuantV4(Graph& g, const DynamicQuant& call) { aclnnDynamicQuantV3(g, call); }

extern constexpr Rules aclnnGroupQuantRules{
    kExact,
    {rule::dtypes("x scale", kSingleOrHalf), rule::sameDType("scale offset"), rule::dtypes("groupIndex", kIndices),
     rule::dtypes("y", kFourBitCodes | DTypeSet{DType::kI8}), rule::rank("x scale", 2),
     rule::extent("scale", 0, 1, kNoLimit)}};
void aclnnGroupQuant(Graph& g, Input x, Input scale, Input groupIndex, OptionalInput offset, int32_t dstType,
                     Output y) {
  require::namedBy(dstType, y);
  require::shapeIs(scale, Shape{scale.shape()[0], x.shape()[1]});
  require::shapeIs(groupIndex, Shape{scale.shape()[0]});
  const Value values = g.loadWide(x);
  const Value groups = segmentOfEach(g.load(groupIndex, DType::kI64), values.extent(0));
  const Value scaled = values * selectAlong(g.loadWide(scale), 0, groups);
  storeCodes(g, quantized(offset ? scaled + loadNumber(g, offset) : scaled, codesOf(y)), y);
}

}  // namespace foothill::ops
