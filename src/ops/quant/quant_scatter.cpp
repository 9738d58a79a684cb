#include <string_view>

#include "ops/common/scatter_ranges.h"

namespace foothill::ops {
namespace {

struct QuantScatterRules {
  int maxRank;
  bool indicesMayNameBatches;
  int64_t channelMultiple;
};
constexpr PerChip<QuantScatterRules> kQuantScatterRules{
    .any = {kMaxRank, true, 1}, .ascend910B = {3, false, 32}, .ascend950 = {kMaxRank, true, 1}};

void checkQuantParameterType(Input parameter, Input updates, DType besideF16) {
  const DType wanted = updates.dtype() == DType::kF16 ? besideF16 : DType::kBF16;
  if (parameter.dtype() != wanted) {
    refuse("{} has dtype {}, but must be {}, since updates has dtype {}", parameter.name(), parameter.dtype(), wanted,
           updates.dtype());
  }
}

FoothillRounding quantRounding(std::string_view roundMode, DType target) {
  const bool isHiFloat8 = target == DType::kHiFloat8;
  if (!isHiFloat8 && roundMode == "rint") return FOOTHILL_ROUND_EVEN;
  if (isHiFloat8 && roundMode == "round") return FOOTHILL_ROUND_AWAY;
  if (isHiFloat8 && roundMode == "hybrid") return FOOTHILL_ROUND_HYBRID;
  refuse("roundMode is {}, but must be {}, since selfRef has dtype {}", foothill::quoted(roundMode),
         isHiFloat8 ? R"("round" or "hybrid")" : R"("rint")", target);
}

void checkQuantScatterLimits(const QuantScatterRules& rules, Input selfRef, Input indices) {
  if (indices.rank() == 2 && !rules.indicesMayNameBatches) {
    refuse("indices has shape {}, but must have rank 1", indices.shape());
  }
  if (selfRef.shape()[selfRef.rank() - 1] % rules.channelMultiple != 0) {
    refuse("selfRef has shape {}, but its last extent must be a multiple of {}", selfRef.shape(),
           rules.channelMultiple);
  }
}

// One F32 for each channel, from a tensor of any shape.
Value perChannel(Graph& g, Input parameter, Input updates) {
  const int64_t channels = updates.shape()[updates.rank() - 1];
  parameter.checkRank();
  if (parameter.count() != channels) {
    refuse("{} has shape {}, but must have {} elements, the last extent of updates", parameter.name(),
           parameter.shape(), channels);
  }
  return g.cast(flatten(g.load(parameter)), DType::kF32);
}

}  // namespace

extern constexpr Rules aclnnInplaceQuantScatterV2Rules{kExact, {}, k910B};

void aclnnInplaceQuantScatterV2(Graph& g, Output selfRef, Input indices, Input updates, Input quantScales,
                                OptionalInput quantZeroPoints, int64_t axis, int64_t quantAxis, int64_t reduction,
                                Text roundMode) {
  require::dtypeIn(kFloat8 | DTypeSet{DType::kI8}, selfRef);
  require::dtypeIn(kIndices, indices);
  require::dtypeIn(kHalves, updates);
  checkQuantParameterType(quantScales, updates, DType::kF32);
  if (quantZeroPoints) checkQuantParameterType(quantZeroPoints, updates, DType::kI32);
  require::equalRank(updates, selfRef);
  const FoothillRounding rounding = quantRounding(roundMode, selfRef.dtype());
  if (reduction != 1) refuse("reduction is {}, but must be 1 (update)", reduction);
  if (selfRef.empty() || indices.empty() || updates.empty() || quantScales.empty()) return;

  const QuantScatterRules& rules = kQuantScatterRules[g.chip()];
  const int channelAxis = selfRef.rank() - 1;
  const int alongAxis = rangeAxis(selfRef, axis, 3, rules.maxRank, channelAxis - 1);
  if (quantAxis != -1 && quantAxis != channelAxis) {
    refuse("quantAxis is {}, but must be the last axis, -1 or {}", quantAxis, channelAxis);
  }
  const Value scales = perChannel(g, quantScales, updates);
  // Adding -0 changes nothing, not even the sign of a zero.
  const Value zeroPoints = quantZeroPoints && !quantZeroPoints.empty()
                               ? perChannel(g, quantZeroPoints, updates)
                               : g.constant(Scalar::ofDouble(-0.0), DType::kF32);
  checkRanges(selfRef, indices, updates, alongAxis);
  checkQuantScatterLimits(rules, selfRef, indices);

  const Value codes =
      g.elementwise(FOOTHILL_OP_QUANTIZE, {g.contiguous(updates), scales, zeroPoints}, selfRef.dtype(), {rounding});
  scatterRanges(g, selfRef, indices, codes, alongAxis);
}

void aclnnInplaceQuantScatter(Graph& g, Output selfRef, Input indices, Input updates, Input quantScales,
                              OptionalInput quantZeroPoints, int64_t axis, int64_t quantAxis, int64_t reduction) {
  require::dtypeIn({DType::kI8}, selfRef);
  aclnnInplaceQuantScatterV2(g, selfRef, indices, updates, quantScales, quantZeroPoints, axis, quantAxis, reduction,
                             "rint");
}

}  // namespace foothill::ops
