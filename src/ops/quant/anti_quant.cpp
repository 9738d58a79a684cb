#include "ops/common/codes.h"

namespace foothill::ops {
namespace {

constexpr int kFieldsPerInt32 = 8;

void checkAntiQuantTypes(Input x, Input scale, int64_t dstType, bool sqrtMode, Output y) {
  if (dstType != static_cast<int64_t>(y.dtype())) {
    refuse("dstType is {}, but must be {}, since y has dtype {}", dstType, static_cast<int>(y.dtype()), y.dtype());
  }
  if (!kFloat8.contains(x.dtype())) return;
  require::dtypeBeside(scale, {DType::kF32}, x);
  if (sqrtMode) refuse("sqrtMode is true, but must be false, since x has dtype {}", x.dtype());
}

void checkAntiQuantShapes(Chip chip, Input x, Output y) {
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
  if (x.rank() == 0 && chip == Chip::k950) refuse("x has rank 0, but must have at least rank 1");
}

// The shape under which scale broadcasts to y: one value for all, one for each column, or one for each row.
Shape scaleExtents(Chip chip, Input scale, Output y) {
  scale.checkRank();
  const Dims given = atLeastRank1(scale.shape());
  const Dims target = atLeastRank1(y.shape());
  const int64_t count = scale.count();
  const bool isList = given.size() == 1;
  const bool perColumn = count == given[given.size() - 1] && count == target[target.size() - 1];
  if (chip == Chip::k910B && count != 1 && !perColumn) {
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

constexpr DTypeSet kQuantizedIntegers = kFourBitCodes | DTypeSet{DType::kI8};

}  // namespace

extern constexpr Rules aclnnAscendAntiQuantRules{
    kExact,
    {rule::dtypes("x", {.any = kQuantizedIntegers | kFloat8, .ascend910B = kQuantizedIntegers}),
     rule::dtypes("y", kHalves), rule::dtypes("scale", {DType::kF32, DType::kBF16}), rule::sameDType("scale offset"),
     rule::rank("scale", 1).on(k910B)}};

void aclnnAscendAntiQuant(Graph& g, Input x, Input scale, OptionalInput offset, int64_t dstType, bool sqrtMode,
                          Output y) {
  checkAntiQuantTypes(x, scale, dstType, sqrtMode, y);
  checkAntiQuantShapes(g.chip(), x, y);
  if (offset) require::sameShape(offset, scale);
  const Shape extents = scaleExtents(g.chip(), scale, y);
  if (y.empty()) return;

  Value factor = quantParameter(g, scale, extents);
  if (sqrtMode) factor = factor * factor;
  Value values = g.cast(kFourBitCodes.contains(x.dtype()) ? loadCodes(g, x) : g.load(x), DType::kF32);
  if (offset) values = values + quantParameter(g, offset, extents);
  g.store(values * factor, y);
}

}  // namespace foothill::ops
