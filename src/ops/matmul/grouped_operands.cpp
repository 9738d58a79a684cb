// What a grouped product's lists hold, whichever way it is cut.
#include "ops/matmul/grouped.h"

#include "math/quantize.h"

namespace foothill::ops {
namespace {

void checkTermList(OptionalInputList terms, InputList model) {
  if (std::ranges::all_of(terms, [](Input term) { return !term || term.shape() == Shape{0}; })) return;
  require::sameSize(terms, model);
  for (Input term : terms) {
    if (!term) refuse("{} has a null member beside others", terms.name());
    require::sameDType(term, terms[0]);
  }
}

void refuseTerm(OptionalInputList terms, const char* reason) {
  if (memberOrAbsent(terms, 0)) refuse("{} is given, but {}", terms.name(), reason);
}

void checkFloatingGroups(const GroupedProduct& call) {
  for (const auto* terms : {&call.scale, &call.offset, &call.perTokenScale}) refuseTerm(*terms, "x is not quantised");
  require::dtypeBeside(call.out[0], kSingleOrHalf, call.x[0]);
  require::dtypeBeside(memberOrAbsent(call.bias, 0), kSingleOrHalf, call.x[0]);
  if (memberOrAbsent(call.antiquantScale, 0)) {
    const DTypeSet integers = isMxScale(call.antiquantScale[0]) ? DTypeSet{} : kFourBitCodes | DTypeSet{DType::kI8};
    return require::dtypeBeside(call.weight[0], integers | kFloatWeightCodes, call.antiquantScale[0]);
  }
  refuseTerm(call.antiquantOffset, "it needs an antiquantScale");
  if (!kSingleOrHalf.contains(call.weight[0].dtype())) {
    refuse("weight[0] has dtype {}, and so needs an antiquantScale", call.weight[0].dtype());
  }
}

void checkQuantisedGroups(const GroupedProduct& call) {
  Input x = call.x[0];
  const bool floats = kFloatCodes.contains(x.dtype());
  refuseTerm(call.antiquantOffset, "x is quantised");
  require::dtypeBeside(call.weight[0], floats ? kFloatWeightCodes : kFourBitCodes | DTypeSet{DType::kI8}, x);
  for (const auto* terms : {&call.scale, &call.perTokenScale}) {
    if (!floats) require::dtypeBeside(memberOrAbsent(*terms, 0), kSingleOrHalf | kPackedScales, x);
  }
  // torch_npu gives the MX scale of 4-bit weights this way.
  if (floats && isMxScale(memberOrAbsent(call.antiquantScale, 0)) && call.out[0].dtype() != DType::kI32) {
    for (const auto* terms : {&call.scale, &call.offset}) refuseTerm(*terms, "so is antiquantScale");
    return;
  }
  refuseTerm(call.antiquantScale, "x is quantised");
  if (call.out[0].dtype() != DType::kI32) {
    if (!memberOrAbsent(call.scale, 0))
      refuse("{} has dtype {}, and so needs a scale", call.out[0].name(), call.out[0].dtype());
    return;
  }
  require::dtypeBeside(call.weight[0], {DType::kI8}, call.out[0]);
  require::dtypeBeside(memberOrAbsent(call.bias, 0), {DType::kI32}, call.out[0]);
  for (const auto* terms : {&call.scale, &call.offset, &call.perTokenScale})
    refuseTerm(*terms, "INT32 sums are not scaled");
  if (call.actType != 0) refuse("actType is {}, but must be 0 for INT32 sums", call.actType);
}

// A matrix of one row or column lies both ways.
bool isTurned(Input matrices) {
  const int last = matrices.rank() - 1;
  return liesTransposed(matrices) && matrices.shape()[last] > 1 && matrices.shape()[last - 1] > 1;
}

void checkLayoutsOf910B(const GroupedProduct& call) {
  for (const auto* matrices : {&call.x, &call.weight}) std::ranges::for_each(*matrices, require::shortInnerAxis);
  if (call.groupType == kAlongDepth) return;
  if (std::ranges::any_of(call.x, isTurned)) refuse("x is transposed, which only groupType 2 allows");
  const auto isPlain = [](Input weight) {
    return weight.contiguous() && weight.shape()[0] > 1 && weight.shape()[1] > 1;
  };
  if (std::ranges::any_of(call.weight, isTurned) && std::ranges::any_of(call.weight, isPlain)) {
    refuse("some members of weight are transposed, so all must be");
  }
  Input scale = memberOrAbsent(call.antiquantScale, 0);
  if (scale && call.weight[0].dtype() == DType::kI8 && scale.rank() >= call.weight[0].rank()) {
    refuse("{} has shape {}, but INT8 weights take only a scale for each column", scale.name(), scale.shape());
  }
}

void checkGroupsOf910B(const GroupedProduct& call) {
  using enum DType;
  Input x = call.x[0];
  Input weight = call.weight[0];
  Input out = call.out[0];
  checkLayoutsOf910B(call);
  if (call.actType != 0 && !memberOrAbsent(call.perTokenScale, 0))
    refuse("actType is {}, but needs a perTokenScale", call.actType);
  if (call.groupListType == kNumberedSizes && x.dtype() != kI8)
    refuse("groupListType is 2, but that needs an x of INT8");
  if (call.groupType == kAlongDepth && !kSingleOrHalf.contains(weight.dtype())) {
    refuse("groupType is 2, but must be -1 or 0 for weights of {}", weight.dtype());
  }
  if (kSingleOrHalf.contains(x.dtype())) {
    require::dtypeBeside(weight, DTypeSet{x.dtype()} | (isHalf(x.dtype()) ? kFourBitCodes | DTypeSet{kI8} : DTypeSet{}),
                         x);
    require::dtypeBeside(memberOrAbsent(call.bias, 0), {x.dtype() == kF16 ? kF16 : kF32}, x);
    for (const auto* same : {&call.out, &call.antiquantScale, &call.antiquantOffset}) {
      require::dtypeBeside(memberOrAbsent(*same, 0), {x.dtype()}, x);
    }
  } else if (weight.dtype() != kI8) {
    require::dtypeBeside(out, kHalves, weight);
  } else if (Input scale = memberOrAbsent(call.scale, 0)) {
    const DType result = scale.dtype() == kF32 ? kF16 : kBF16;
    require::dtypeBeside(out, {kPackedScales.contains(scale.dtype()) ? kI8 : result}, scale);
  }
}

// As [groups, parts of the depth, columns]. One value for all the columns is repeated.
Value loadGroupTerm(Graph& g, Input term, bool stacked, int64_t groups, int64_t columns, bool mayHaveParts = false) {
  if (!term) return {};
  Value values = stacked ? g.strided(term) : unsqueeze(g.strided(term), 0);
  while (values.rank() < 3) values = unsqueeze(values, values.rank() == 2 ? 1 : values.rank());
  const bool fits =
      values.rank() == 3 && values.extent(0) == groups && (values.extent(2) == columns || values.extent(2) == 1);
  if (!fits || values.extent(1) < 1 || (values.extent(1) > 1 && !mayHaveParts)) {
    refuse("{} has shape {}, but must have shape {}{}", term.name(), term.shape(),
           stacked ? Shape{groups, columns} : Shape{columns},
           mayHaveParts ? ", or another axis before the last for parts of the depth" : "");
  }
  return broadcastTo(values, Shape{groups, values.extent(1), columns});
}

int64_t depthOfPart(const GroupedProduct& call, Input scale, int64_t parts, int64_t depth) {
  // torch_npu names a size even for scales that have no parts.
  if (parts == 1) return std::max<int64_t>(depth, 1);
  if (depth == 0 || depth % parts != 0 || (call.quantGroupSize != 0 && call.quantGroupSize != depth / parts)) {
    refuse("{} has shape {}, but its parts must divide the depth of {} evenly, by quantGroupSize unless that is 0",
           scale.name(), scale.shape(), depth);
  }
  return depth / parts;
}

// Whether a scale of floating codes is for blocks, and not for whole columns.
bool scalesWeightsInBlocks(Input scale, Input weight, Value codes) {
  if (isMxScale(scale)) return true;
  if (!scale || !kFloatWeightCodes.contains(weight.dtype()) || scale.rank() != codes.rank()) return false;
  return !broadcastsTo(scale.shape().part(scale.rank() - 2, scale.rank()), Shape{1, codes.extent(-1)});
}

QuantizedMatrix outOfFractals(Graph& g, Input weight, int64_t depth) {
  constexpr int64_t kRows = 16;
  const bool paired = (kPacked | kFourBitCodes).contains(weight.dtype());
  if (!weight.contiguous() || weight.shape()[3] != kRows || weight.shape()[2] != blockCount(depth, kRows)) {
    refuse("{} has shape {}, but must be contiguous, with {} blocks of {} rows", weight.name(), weight.shape(),
           blockCount(depth, kRows), kRows);
  }
  Value blocks = kPacked.contains(weight.dtype()) ? loadPairs(g, weight) : g.strided(weight);
  if (weight.dtype() == DType::kI32) blocks = g.reinterpret(blocks, DType::kI8);
  if (kFloat8.contains(weight.dtype())) blocks = asFloatFactor(blocks);
  const Value codes = slice(flatten(flatten(permute(blocks, Shape{0, 2, 3, 1, 4}), 3, 4), 1, 2), 1, 0, depth);
  if (kFloat4.contains(weight.dtype())) return {unpackedPairs(codes, weight.dtype())};
  return {.codes = codes, .pairs = paired ? FOOTHILL_PAIRS_ACROSS : FOOTHILL_PAIRS_NONE};
}

}  // namespace

Input memberOrAbsent(OptionalInputList list, size_t index) {
  static const Operand kAbsent;
  const bool given = index < list.size() && list[index] && list[index].shape() != Shape{0};
  return given ? list[index] : kAbsent;
}

void checkGroupedLists(Chip chip, const GroupedProduct& call) {
  for (const auto* list : {&call.x, &call.weight, &call.out}) {
    for (Input member : *list) require::sameDType(member, (*list)[0]);
  }
  for (const auto* terms : {&call.bias, &call.scale, &call.offset, &call.antiquantScale, &call.antiquantOffset}) {
    checkTermList(*terms, call.weight);
  }
  checkTermList(call.perTokenScale, call.x);
  kSingleOrHalf.contains(call.x[0].dtype()) ? checkFloatingGroups(call) : checkQuantisedGroups(call);
  if (chip == Chip::k910B) checkGroupsOf910B(call);
}

GroupWeights GroupWeights::part(int64_t group) const {
  GroupWeights one = *this;
  for (Value* value : {&one.matrices.codes, &one.matrices.scale, &one.matrices.offset, &one.scaling.sumBias,
                       &one.scaling.columnScale, &one.scaling.bias}) {
    if (*value) *value = slice(*value, 0, group, 1);
  }
  return one;
}

QuantizedMatrix loadGroupCodes(Graph& g, const GroupedProduct& call, Input weight, int64_t depth) {
  if (weight.rank() == 5) return outOfFractals(g, weight, depth);
  require::rankIn(weight, 2, 3);
  const bool areCodes = kFloatCodes.contains(call.x[0].dtype()) || memberOrAbsent(call.antiquantScale, 0);
  return areCodes ? loadWeightCodes(g, weight, depth) : loadWeights(g, weight, depth);
}

GroupWeights loadGroupWeights(Graph& g, const GroupedProduct& call, size_t member, int64_t depth) {
  Input weight = call.weight[member];
  const bool stacked = weight.rank() > 2;
  if (call.weight.size() > 1) require::rankIs(weight, 2);
  QuantizedMatrix matrices = loadGroupCodes(g, call, weight, depth);
  Input antiquantScale = memberOrAbsent(call.antiquantScale, member);
  Input blockScale = isMxScale(antiquantScale) ? antiquantScale : memberOrAbsent(call.scale, member);
  const bool inBlocks = scalesWeightsInBlocks(blockScale, weight, matrices.codes);
  if (inBlocks) {
    for (const auto* terms : {&call.offset, &call.antiquantOffset}) refuseTerm(*terms, "the scale is for blocks");
    require::dtypeBeside(memberOrAbsent(call.bias, member), kSingleOrHalf, blockScale);
    matrices.codes =
        withBlockScales(matrices.codes, blockScale, -2, {.depth = call.quantGroupSize, .prefersWide = true});
  }
  for (Value* value : {&matrices.codes, &matrices.scale}) {
    if (*value && !stacked) *value = unsqueeze(*value, 0);
  }
  const auto term = [&](OptionalInputList list, bool mayHaveParts = false) {
    return loadGroupTerm(g, memberOrAbsent(list, member), stacked, matrices.codes.extent(0), matrices.columns(),
                         mayHaveParts);
  };

  if (inBlocks) return {matrices, {.bias = term(call.bias)}};
  if (antiquantScale) {
    matrices.scale = term(call.antiquantScale, true);
    matrices.offset = term(call.antiquantOffset, true);
    if (matrices.offset) require::sameShape(call.antiquantOffset[member], antiquantScale);
    matrices.group = depthOfPart(call, antiquantScale, matrices.scale.extent(1), depth);
    return {readyToMultiply(matrices), {.bias = term(call.bias)}};
  }
  const Value bias = term(call.bias);
  if (matrices.pairs == FOOTHILL_PAIRS_NONE)
    return {matrices, scalingOf(term(call.scale), term(call.offset), {}, bias)};

  // 4-bit weights are scaled before they are summed, and their bias comes before the scale of each token.
  refuseTerm(call.offset, "Foothill takes none for 4-bit weights");
  require::dtypeBeside(memberOrAbsent(call.bias, member), kSingleOrHalf, weight);
  if (!bias && isShifted(call.x[0], weight)) refuse("INT8 times 4-bit weights needs a bias: 8 times each column's sum");
  matrices.scale = plainScale(term(call.scale, true));
  matrices.group = depthOfPart(call, call.scale[member], matrices.scale.extent(1), depth);
  return {matrices, {.sumBias = bias}};
}

Scaling loadGroupScaling(Graph& g, const GroupedProduct& call, int64_t groups, int64_t columns) {
  const auto term = [&](OptionalInputList list) {
    return loadGroupTerm(g, memberOrAbsent(list, 0), true, groups, columns);
  };
  return scalingOf(term(call.scale), term(call.offset), {}, term(call.bias));
}

}  // namespace foothill::ops
