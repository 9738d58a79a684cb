// The ways in which a grouped product is cut into groups.
#include "ops/matmul/grouped.h"

#include <vector>

#include "math/axis.h"
#include "math/indexed.h"
#include "ops/common/elements.h"
#include "ops/common/product_terms.h"

namespace foothill::ops {
namespace {

// groupList, in any of its forms. Both are absent if there is none.
struct Groups {
  Value ends;
  Value choices;  // absent unless the list names each group's weights
};

Groups loadGroups(Graph& g, const GroupedProduct& call) {
  if (!call.groupEnds.empty()) return {wholeNumbers(g, call.groupEnds)};
  if (!call.groupList || call.groupList.shape() == Shape{0}) return {};
  const Value list = g.load(call.groupList, DType::kI64);
  const int64_t count = std::max<int64_t>(list.extent(0), 1);
  require::shapeIs(call.groupList, call.groupListType == kNumberedSizes ? Shape{count, 2} : Shape{count});
  if (call.groupListType == kEnds) return {list};
  if (call.groupListType == kSizes) return {scan(FOOTHILL_REDUCTION_SUM, list, 0)};
  // The number of an empty group means nothing.
  const Value sizes = pick(list, 1, 1);
  return {scan(FOOTHILL_REDUCTION_SUM, sizes, 0), where(equal(sizes, 0), 0, pick(list, 1, 0))};
}

// A list on the host is checked at once.
void checkHostEnds(IntArray ends, int64_t extent) {
  if (ends.empty() || (ends.front() >= 0 && std::ranges::is_sorted(ends) && ends.back() == extent)) return;
  refuse("{} is {}, but must rise from 0 or more to {}", ends.name(), ends.dims(), extent);
}

void requireGroupCount(const Groups& groups, int64_t count) {
  if (!groups.ends) refuse("groupList is null or empty, but one x and one result need it");
  if (groups.ends.count() != count)
    refuse("groupList has {} groups, but there are {} weights", groups.ends.count(), count);
}

// With a last axis of 1.
Value loadTokenScale(Graph& g, const GroupedProduct& call, size_t member, Dims shape) {
  Input scale = memberOrAbsent(call.perTokenScale, member);
  if (!scale) return {};
  const Value values = g.strided(scale);
  const bool isColumn = scale.rank() == shape.size() + 1 && values.extent(-1) == 1;
  if (!isColumn || scale.shape().part(0, shape.size()) != shape) require::shapeIs(scale, shape);
  return isColumn ? values : unsqueeze(values, -1);
}

bool scalesTokensInBlocks(const GroupedProduct& call, size_t member) {
  Input x = call.x[member];
  Input scale = memberOrAbsent(call.perTokenScale, member);
  return isMxScale(scale) ||
         (scale && kFloatCodes.contains(x.dtype()) && scale.rank() == x.rank() && scale.shape()[x.rank() - 1] > 1);
}

struct ScaledTokens {
  Value x;
  Value rowScale;  // absent if there is none, or if x has taken it
};

ScaledTokens loadScaledTokens(Graph& g, const GroupedProduct& call, size_t member) {
  const Value x = loadActivations(g, call.x[member], call.weight[0]);
  if (!scalesTokensInBlocks(call, member)) return {x, loadTokenScale(g, call, member, x.shape().part(0, x.rank() - 1))};
  return {withBlockScales(x, call.perTokenScale[member], -1, {.depth = call.quantGroupSize, .prefersWide = true})};
}

DType groupTypeFor(const GroupedProduct& call) { return call.actType != 0 ? DType::kF32 : productTypeFor(call.out[0]); }

void storeActivated(const GroupedProduct& call, Value product, Value target) {
  enum { kRelu = 1, kGeluTanh = 2, kFastGelu = 4, kSilu = 5 };
  if (call.actType == kRelu) product = relu(product);
  if (call.actType == kGeluTanh) product = geluTanh(product);
  if (call.actType == kFastGelu) product = product * sigmoid(product * kFastGeluSlope);
  if (call.actType == kSilu) product = silu(product);
  storeProduct(product, target);
}

// The terms of several members as those of one stack. Their codes stay where they lie.
GroupWeights joined(std::vector<GroupWeights>& members) {
  const auto join = [&](auto owner, auto field) {
    std::vector<Value> parts;
    parts.reserve(members.size());
    for (const GroupWeights& member : members) parts.push_back(member.*owner.*field);
    if (parts[0]) members[0].*owner.*field = concat(parts, 0);
  };
  for (const auto field : {&QuantizedMatrix::scale, &QuantizedMatrix::offset}) join(&GroupWeights::matrices, field);
  for (const auto field : {&Scaling::sumBias, &Scaling::columnScale, &Scaling::bias})
    join(&GroupWeights::scaling, field);
  return members[0];
}

Value productByRows(Graph& g, const GroupedProduct& call, const Groups& groups, DType result) {
  require::rankIs(call.x[0], 2);
  const auto [x, rowScale] = loadScaledTokens(g, call, 0);
  checkHostEnds(call.groupEnds, x.extent(0));
  std::vector<GroupWeights> members;
  std::vector<Value> codes;
  for (size_t member = 0; member < call.weight.size(); ++member) {
    require::sameShape(call.weight[member], call.weight[0]);
    members.push_back(loadGroupWeights(g, call, member, x.extent(1)));
    const QuantizedMatrix& matrices = members.back().matrices;
    if (matrices.pairs != members[0].matrices.pairs || matrices.group != members[0].matrices.group) {
      refuse("{} is packed or scaled otherwise than weight[0]", call.weight[member].name());
    }
    codes.push_back(matrices.codes);
  }
  requireGroupCount(groups, codes[0].extent(0) * std::ssize(codes));
  auto [matrices, scaling] = joined(members);
  scaling.rowScale = rowScale;
  const MatrixStack stack{matrices, std::span(codes).subspan(1)};
  return matmulByRows(x, groups.ends, groups.choices, stack, scaling, result);
}

// Whether the scales are those of the grouped quantisers, whose blocks begin anew in each group.
bool scalesDepthInBlocks(const GroupedProduct& call, int64_t count, int64_t columns) {
  Input ofWeights = memberOrAbsent(call.scale, 0);
  Input ofTokens = memberOrAbsent(call.perTokenScale, 0);
  if (isMxScale(ofWeights) || isMxScale(ofTokens)) return true;
  if (!ofWeights || !ofTokens || !kFloatCodes.contains(call.x[0].dtype())) return false;
  const Dims x = call.x[0].shape();
  const int64_t blocks = x[1] / kWideBlock + count;
  const bool couldBeForLines = blocks == count && x[0] == count && columns <= kWideBlock;
  return !couldBeForLines && ofTokens.shape() == Shape{x[0], blocks} &&
         ofWeights.shape() == Shape{blocks, blockCount(columns, kWideBlock)};
}

// One side of such a product. Either axis of the scale of x may count the blocks.
Value withScalesByDepth(Value codes, Input scale, int axis, Value ends) {
  if (!scale) return asFloatFactor(codes);
  if (!isMxScale(scale)) {
    const Value scales = plainScale(codes.graph->strided(scale));
    return AxisBlocks(codes, axis, kWideBlock, ends)
        .multiplied(codes, axis == 0 ? AxisBlocks(codes, 1, kWideBlock).spread(scales) : scales);
  }
  const int64_t pairs = mxBlocks(codes, axis, ends).count() / 2;
  const bool turned = axis == 1 && scale.shape() == Shape{pairs, codes.extent(0), 2} && codes.extent(0) != pairs;
  const Value side = turned ? transpose(codes) : codes;
  const AxisBlocks blocks = mxBlocks(side, turned ? 0 : axis, ends);
  const Value values = blocks.multiplied(side, loadMxScales(scale, side, blocks), DType::kBF16);
  return turned ? transpose(values) : values;
}

Value productByDepth(Graph& g, const GroupedProduct& call, const Groups& groups, DType result) {
  Input weight = call.weight[0];
  require::rankIs(call.x[0], 2);
  require::rankIs(weight, 2);
  if (kFourBitCodes.contains(weight.dtype()) || memberOrAbsent(call.antiquantScale, 0) || groups.choices) {
    refuse("groupType is 2, for which Foothill takes no 4-bit weights, antiquantScale or groupListType 2");
  }
  const Value x = loadCodes(g, call.x[0]);
  const QuantizedMatrix weights = loadGroupCodes(g, call, weight, x.extent(1));
  checkHostEnds(call.groupEnds, x.extent(1));
  require::rankIs(call.out[0], 3);
  const int64_t count = call.out[0].shape()[0];
  requireGroupCount(groups, count);
  require::shapeIs(call.out[0], Shape{count, x.extent(0), weights.columns()});

  Input tokenScale = memberOrAbsent(call.perTokenScale, 0);
  if (scalesDepthInBlocks(call, count, weights.columns())) {
    Input scale = memberOrAbsent(call.scale, 0);
    if (tokenScale && isMxScale(scale) != isMxScale(tokenScale)) require::sameDType(tokenScale, scale);
    if (memberOrAbsent(call.bias, 0) || memberOrAbsent(call.offset, 0)) {
      refuse("groupType is 2, for which scales of blocks take no bias or offset");
    }
    const Value left = withScalesByDepth(x, tokenScale, 1, groups.ends);
    return matmulByDepth(left, withScalesByDepth(weights.codes, scale, 0, groups.ends), groups.ends, result);
  }
  Scaling scaling = loadGroupScaling(g, call, count, weights.columns());
  const bool oneForEachGroup =
      tokenScale && (tokenScale.shape() == Shape{count} || tokenScale.shape() == Shape{count, 1});
  scaling.rowScale = oneForEachGroup ? reshape(g.strided(tokenScale), Shape{count, 1, 1})
                                     : loadTokenScale(g, call, 0, Shape{count, x.extent(0)});
  const DType floats = scaling.onlyAdds() && !scaling.bias ? result : DType::kF32;
  const Value sums = multipliesIntegers(x, weights)
                         ? matmulByDepth(x, weights.codes, groups.ends, DType::kI32)
                         : matmulByDepth(asFloatFactor(x), asFloatFactor(weights.codes), groups.ends, floats);
  return scaledSums(sums, scaling);
}

// Groups whose sizes the shapes tell, since x, out or the weights of a cut depth have a member for each.
class SeparateGroups {
 public:
  SeparateGroups(Graph& g, const GroupedProduct& call, const Groups& groups)
      : g_(g), call_(call), count_(call.weight[0].rank() == 3 ? call.weight[0].shape()[0] : call.weight.count()) {
    for (const auto* list : {&call.x, &call.out}) {
      const bool mayShare = list == &call.x ? call.groupType != kUngrouped : call.splitItem >= 2 && !cutsDepth();
      if (list->count() != count_ && !(mayShare && list->size() == 1)) {
        refuse("{} has {} members, but there are {} weights", list->name(), list->size(), count_);
      }
    }
    for (int64_t group = 0, end = 0; group < count_; ++group) {
      end = extentSum("groupList", end, sizeOfGroup(group));
      ends_.push_back(end);
    }
    if (groups.ends) agreeWith(groups);
    if (sharesX()) shared_ = loadScaledTokens(g, call, 0);
  }

  void store() const {
    for (int64_t group = 0; group < count_; ++group) storeGroup(group);
  }

 private:
  bool cutsDepth() const { return call_.groupType == kAlongDepth; }
  bool sharesX() const { return call_.x.count() != count_; }

  int64_t sizeOfGroup(int64_t group) const {
    Input weight = call_.weight[call_.weight.size() > 1 ? group : 0];
    if (cutsDepth()) return weight.shape()[weight.rank() - 2];
    Input own = (sharesX() ? call_.out : call_.x)[group];
    return elementCount(own.shape().part(0, own.rank() - 1));
  }

  // A list on the device is compared as the work runs, and each product waits for that.
  void agreeWith(const Groups& groups) {
    requireGroupCount(groups, count_);
    if (!call_.groupEnds.empty()) {
      if (std::ranges::equal(call_.groupEnds, ends_)) return;
      refuse("{} is {}, but the shapes make it {}", call_.groupEnds.name(), call_.groupEnds.dims(),
             Dims(ends_.data(), call_.groupEnds.count()));
    }
    Value differences = checkedIndex(groups.ends - wholeNumbers(g_, ends_), 1);
    if (groups.choices) {
      const Value isEmpty = equal(groups.ends, padAlong(groups.ends, 0, 1, -1));
      differences = differences + checkedIndex(where(isEmpty, 0, groups.choices - iota(g_, count_)), 1);
    }
    agreement_ = sum(differences, 0);
  }

  // The group's part of a matrix that all share.
  Value partOf(Value shared, Input named, int axis, int64_t group) const {
    require::rankIs(named, 2);
    if (shared.extent(axis) != ends_.back()) {
      refuse("{} has shape {}, but the groups have {} places on axis {}", named.name(), named.shape(), ends_.back(),
             axis);
    }
    const int64_t begin = group > 0 ? ends_[group - 1] : 0;
    return slice(shared, axis, begin, ends_[group] - begin);
  }

  void storeGroup(int64_t group) const {
    const size_t member = sharesX() ? 0 : group;
    if (sharesX() && cutsDepth() && scalesTokensInBlocks(call_, 0)) {
      refuse("perTokenScale is for blocks, so groupType 2 needs one weight and one result");
    }
    auto [x, tokenScale] = sharesX() ? shared_ : loadScaledTokens(g_, call_, member);
    if (sharesX()) x = partOf(x, call_.x[0], cutsDepth() ? 1 : 0, group);
    if (sharesX() && tokenScale && !cutsDepth()) tokenScale = partOf(tokenScale, call_.x[0], 0, group);

    const bool stacked = call_.weight.size() == 1;
    auto [matrices, scaling] = loadGroupWeights(g_, call_, stacked ? 0 : group, x.extent(-1)).part(stacked ? group : 0);
    const Shape shape = spliced(x.shape(), x.rank() - 1, Shape{matrices.columns()});
    const bool sharesOut = call_.out.count() != count_;
    Input out = call_.out[sharesOut ? 0 : group];
    if (sharesOut) require::rankIs(call_.x[member], 2);
    require::shapeIs(out, sharesOut ? Shape{ends_.back(), matrices.columns()} : shape);

    const Value rows = flatten(x, 0, -2);
    if (tokenScale) scaling.rowScale = flatten(tokenScale, 0, -2);
    const Value end = full(g_, Shape{1}, static_cast<double>(rows.extent(0)), DType::kI64);
    const Value product =
        matmulByRows(rows, agreement_ ? end + agreement_ : end, {}, {matrices}, scaling, groupTypeFor(call_));
    storeActivated(call_, reshape(product, shape), sharesOut ? partOf(g_.target(out), out, 0, group) : g_.target(out));
  }

  Graph& g_;
  const GroupedProduct& call_;
  int64_t count_;
  std::vector<int64_t> ends_;
  ScaledTokens shared_;
  Value agreement_;  // 0, once a list on the device has been found to agree with the shapes
};

void storeGroupedProduct(Graph& g, const GroupedProduct& call) {
  checkGroupedLists(g.chip(), call);
  const bool joinsResults = call.splitItem >= 2;
  if (joinsResults && call.out.size() != 1) {
    refuse("{} has {} members, but splitItem {} gives one", call.out.name(), call.out.size(), call.splitItem);
  }
  if (call.weight[0].rank() == 3 && (call.weight.size() > 1 || call.weight[0].shape()[0] == 0)) {
    refuse("weight[0] has shape {}, but with rank 3 it must be the only member, and hold a matrix",
           call.weight[0].shape());
  }
  const Groups groups = loadGroups(g, call);
  if (groups.ends && call.groupType == kUngrouped) refuse("groupList is given, but groupType is -1");

  const bool isAlone = call.weight.size() == 1 && call.weight[0].rank() == 2;
  const bool byDepth = isAlone && call.groupType == kAlongDepth;
  if (joinsResults && call.x.size() == 1 && (byDepth || (call.groupType == kAlongRows && (groups.ends || !isAlone)))) {
    const Value product = (byDepth ? productByDepth : productByRows)(g, call, groups, groupTypeFor(call));
    require::shapeIs(call.out[0], product.shape());
    return storeActivated(call, product, g.target(call.out[0]));
  }
  SeparateGroups(g, call, groups).store();
}

constexpr DTypeSet kGroupedSides = kSingleOrHalf | kFourBitCodes | DTypeSet{DType::kI8};
constexpr DTypeSet kGroupedResults = kSingleOrHalf | DTypeSet{DType::kI8, DType::kI32};

constexpr DTypeSet kGroupedScales = kPackedScales | DTypeSet{DType::kF32, DType::kBF16};
constexpr DTypeSet kPowerScales{DType::kE8M0};

}  // namespace

Value multiplyByRows(Graph& g, const GroupedProduct& call, Value& ends) {
  checkGroupedLists(Chip::kAny, call);
  const Groups groups = loadGroups(g, call);
  ends = groups.ends;
  return productByRows(g, call, groups, DType::kF32);
}

Value multiplyByDepth(Graph& g, const GroupedProduct& call) {
  checkGroupedLists(Chip::kAny, call);
  return productByDepth(g, call, loadGroups(g, call), DType::kF32);
}

extern constexpr Rules aclnnGroupedMatmulRules{
    kAccumulated,
    {rule::length("x weight out", 1), rule::length("x weight", 1, 128).on(k910B),
     rule::dtypes("x weight", {.any = kGroupedSides | kFloatCodes, .ascend910B = kGroupedSides}),
     rule::dtypes("bias", kSingleOrHalf | DTypeSet{DType::kI32}),
     rule::dtypes("scale", {.any = kSingleOrHalf | kPackedScales | kPowerScales,
                            .ascend910B = kGroupedScales,
                            .ascend950 = kGroupedScales | kPowerScales}),
     rule::dtypes("offset", kSingleOrHalf), rule::absent("offset").on(k910B),
     rule::dtypes("antiquantScale",
                  {.any = kSingleOrHalf | kPowerScales, .ascend910B = kHalves, .ascend950 = kHalves | kPowerScales}),
     rule::dtypes("antiquantOffset", {.any = kSingleOrHalf, .chips = kHalves}), rule::dtypes("out", kGroupedResults),
     rule::ranks("x out", 2, 6), rule::ranks("weight", 2, 3), rule::range("splitItem", 0, 3)}};
extern constexpr Rules aclnnGroupedMatmulV2Rules{
    kAccumulated,
    {rule::like(aclnnGroupedMatmulRules), rule::oneOf("groupType", {kUngrouped, kAlongRows, kAlongDepth})}};
extern constexpr Rules aclnnGroupedMatmulV3Rules{
    kAccumulated,
    {rule::like(aclnnGroupedMatmulV2Rules), rule::dtypes("groupList", {.any = kIndices, .chips = {DType::kI64}}),
     rule::ranks("groupList", 1, 2), rule::extent("groupList", 0, 0, 1024).on(k910B)}};
extern constexpr Rules aclnnGroupedMatmulV4Rules{
    kAccumulated,
    {rule::like(aclnnGroupedMatmulV3Rules),
     rule::dtypes("perTokenScale", {.any = kSingleOrHalf | kPowerScales,
                                    .ascend910B = {DType::kF32},
                                    .ascend950 = kPowerScales | DTypeSet{DType::kF32}}),
     rule::range("groupListType", kEnds, kNumberedSizes), rule::oneOf("actType", {0, 1, 2, 4, 5}),
     rule::absent("activationInput activationQuantScale activationQuantOffset activationFeatureOut dynQuantScaleOut")}};
extern constexpr Rules aclnnGroupedMatmulV5Rules = aclnnGroupedMatmulV4Rules;
extern constexpr Rules aclnnGroupedMatmulWeightNzRules{
    kAccumulated, {rule::like(aclnnGroupedMatmulV4Rules), rule::range("quantGroupSize", 0)}};

void aclnnGroupedMatmul(Graph& g, const GroupedProduct& call) { storeGroupedProduct(g, call); }
void aclnnGroupedMatmulV2(Graph& g, const GroupedProduct& call) { storeGroupedProduct(g, call); }
void aclnnGroupedMatmulV3(Graph& g, const GroupedProduct& call) { storeGroupedProduct(g, call); }
void aclnnGroupedMatmulV4(Graph& g, const GroupedProduct& call) { storeGroupedProduct(g, call); }
void aclnnGroupedMatmulV5(Graph& g, const GroupedProduct& call) { storeGroupedProduct(g, call); }
void aclnnGroupedMatmulWeightNz(Graph& g, const GroupedProduct& call) { storeGroupedProduct(g, call); }

}  // namespace foothill::ops
