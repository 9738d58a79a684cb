#include "ops/common/definition.h"
#include "ops/common/packed.h"

namespace foothill::ops {
namespace {

struct AntiQuantRules {
  DTypeSet x;
  bool xMayHaveRank0;
  // Otherwise scale has rank 1, and runs along the last axis or holds one element.
  bool scaleMayTakeAnyForm;
};
constexpr DTypeSet kQuantizedIntegers{DType::kI4, DType::kI8, DType::kI32};
constexpr PerChip<AntiQuantRules> kAntiQuantRules{.any = {kQuantizedIntegers | kFloat8, true, true},
                                                  .ascend910B = {kQuantizedIntegers, true, false},
                                                  .ascend950 = {kQuantizedIntegers | kFloat8, false, true}};

constexpr int kFieldsPerInt32 = 8;

void checkAntiQuantTypes(Input x, Input scale, Input offset, int64_t dstType, bool sqrtMode, Output y) {
  require::dtypeIn(kHalves, y);
  require::dtypeIn({DType::kF32, DType::kBF16}, scale);
  if (offset) require::sameDType(offset, scale);
  if (dstType != static_cast<int64_t>(y.dtype())) {
    refuse("dstType is {}, but must be {}, since y has dtype {}", dstType, static_cast<int>(y.dtype()), y.dtype());
  }
  if (!kFloat8.contains(x.dtype())) return;
  if (scale.dtype() != DType::kF32) {
    refuse("scale has dtype {}, but must be {}, since x has dtype {}", scale.dtype(), DType::kF32, x.dtype());
  }
  if (sqrtMode) refuse("sqrtMode is true, but must be false, since x has dtype {}", x.dtype());
}

void checkAntiQuantShapes(const AntiQuantRules& rules, Input x, Output y) {
  x.checkRank();
  Shape wanted(atLeastRank1(x.shape()));
  int64_t& last = wanted[wanted.size() - 1];
  if (x.dtype() == DType::kI32) {
    y.checkRank();
    if (__builtin_mul_overflow(last, kFieldsPerInt32, &last) || y.shape() != wanted) {
      refuse("y has shape {}, but must have that of x, {}, with the last extent times {}", y.shape(),
             atLeastRank1(x.shape()), kFieldsPerInt32);
    }
    return;
  }
  require::sameShape(y, x);
  if (x.dtype() == DType::kI4 && last % 2 != 0) {
    refuse("x has shape {}, but the last extent of an {} tensor must be even", x.shape(), x.dtype());
  }
  if (x.rank() == 0 && !rules.xMayHaveRank0) refuse("x has rank 0, but must have at least rank 1");
}

// The shape under which scale broadcasts to y: one value for all, one for each column, or one for each row.
Shape scaleExtents(const AntiQuantRules& rules, Input scale, Output y) {
  scale.checkRank();
  const Dims given = atLeastRank1(scale.shape());
  const Dims target = atLeastRank1(y.shape());
  const int64_t count = scale.count();
  const bool isList = given.size() == 1;
  const bool perColumn = count == given[given.size() - 1] && count == target[target.size() - 1];
  if (!rules.scaleMayTakeAnyForm && (scale.rank() != 1 || (count != 1 && !perColumn))) {
    refuse("scale has shape {}, but must have shape [1] or [{}]", scale.shape(), target[target.size() - 1]);
  }
  if (isList || given.size() == target.size()) {
    if (count == 1) return {};
    if (perColumn) return {count};
    if (target.size() > 1 && count == target[target.size() - 2] && (isList || count == given[given.size() - 2])) {
      return {count, 1};
    }
  }
  refuse(
      "scale has shape {}, but must have rank 1 or that of y, {}, and hold one value or one for each place along one "
      "of y's last two axes",
      scale.shape(), y.shape());
}

// As F32. All its elements lie along one axis.
Value quantParameter(Graph& g, Input parameter, Dims extents) {
  return cast(reshape(g.load(parameter), extents), DType::kF32);
}

Value quantizedValues(Graph& g, Input x, Dims shape) {
  if (x.dtype() != DType::kI4 && x.dtype() != DType::kI32) return g.contiguous(x);
  const Value packed = x.dtype() == DType::kI4 ? loadPairs(g, x) : atLeastRank1(g.load(x));
  return g.node(FOOTHILL_OP_UNPACK_INT4, {packed}, DType::kI8, shape);
}

}  // namespace

// y = (x + offset) * scale, in F32
void aclnnAscendAntiQuant(Graph& g, Input x, Input scale, OptionalInput offset, int64_t dstType, bool sqrtMode,
                          Output y) {
  const AntiQuantRules& rules = kAntiQuantRules[g.chip()];
  require::dtypeIn(rules.x, x);
  checkAntiQuantTypes(x, scale, offset, dstType, sqrtMode, y);
  checkAntiQuantShapes(rules, x, y);
  if (offset) require::sameShape(offset, scale);
  const Shape extents = scaleExtents(rules, scale, y);
  if (y.empty()) return;

  Value factor = quantParameter(g, scale, extents);
  if (sqrtMode) factor = factor * factor;
  Value values = g.cast(quantizedValues(g, x, y.shape()), DType::kF32);
  if (offset) values = values + quantParameter(g, offset, extents);
  g.store(values * factor, y);
}

}  // namespace foothill::ops
