#include "math/products.h"
#include "ops/common/definition.h"

namespace foothill::ops {
namespace {

// The bytes of a weight of `depth` rows, and how they hold its codes. Weights and their scales are read in place, as at
// the vendor, so their storage shapes are not examined.
QuantizedMatrix loadCodes(Graph& g, Input weight, int64_t depth) {
  const Value codes = g.strided(weight);
  if (weight.dtype() == DType::kI8) return {codes, FOOTHILL_PAIRS_NONE};
  const bool inWords = weight.dtype() == DType::kI32;
  const Dims shape = weight.shape();
  Shape strides(weight.strides());
  const bool down = inWords ? shape[0] != depth : strides[0] == 1 && shape[0] % 2 == 0;
  const int along = down ? 0 : 1;
  const int across = 1 - along;
  const int64_t offset = weight.view().offset;
  if (shape[across] == 1) strides[across] = 0;
  const bool consecutive = strides[along] == 1 || shape[along] == 1;
  if (!consecutive || (!inWords && (shape[along] % 2 != 0 || strides[across] % 2 != 0 || offset % 2 != 0))) {
    refuse("weight has shape {}, strides {} and offset {}, but its 4-bit codes must fill whole bytes along one axis",
           weight.shape(), weight.strides(), offset);
  }
  return {g.reinterpret(codes, DType::kI8, along), down ? FOOTHILL_PAIRS_DOWN : FOOTHILL_PAIRS_ACROSS};
}

// As [groups, columns], where either may be 1.
Value loadForGroups(Graph& g, Input x, int64_t groups, int64_t columns) {
  require::dtypeIn(kSingleOrHalf, x);
  require::rankIn(x, 1, 2);
  const Value values = x.rank() == 1 ? unsqueeze(g.strided(x), 0) : g.strided(x);
  if (groups > 1 || values.count() != 1) {
    require::shapeIs(x, x.rank() == 1 && groups == 1 ? Shape{columns} : Shape{groups, columns});
  }
  return values;
}

}  // namespace

void aclnnWeightQuantBatchMatmulV2(Graph& g, Input x, Input weight, Input antiquantScale, OptionalInput antiquantOffset,
                                   OptionalInput quantScale, OptionalInput quantOffset, OptionalInput bias,
                                   int antiquantGroupSize, Output y) {
  if (quantScale || quantOffset) {
    refuse("{} is given, but Foothill does not quantise the result", (quantScale ? quantScale : quantOffset).name());
  }
  require::dtypeIn(kHalves, x);
  require::dtypeIn({DType::kI8, DType::kI4, DType::kI32}, weight);
  require::sameDType(y, x);
  if (g.chip() != Chip::kAny) require::sameDType(antiquantScale, x);
  for (const Operand* matrix : {&x, &weight}) {
    require::rankIs(*matrix, 2);
    require::notEmpty(*matrix);
  }
  if (antiquantGroupSize < 0 || antiquantGroupSize % 32 != 0) {
    refuse("antiquantGroupSize is {}, but must be 0 or a positive multiple of 32", antiquantGroupSize);
  }

  const Value left = g.strided(x);
  const int64_t depth = left.extent(1);
  QuantizedMatrix weights = loadCodes(g, weight, depth);
  if (weights.codes.extent(0) * (weights.pairs == FOOTHILL_PAIRS_DOWN ? 2 : 1) != depth) {
    refuse("weight has shape {}, but must hold {} rows, as x has shape {}", weight.shape(), depth, x.shape());
  }
  const int64_t columns = weights.codes.extent(1) * (weights.pairs == FOOTHILL_PAIRS_ACROSS ? 2 : 1);
  require::shapeIs(y, Shape{left.extent(0), columns});
  weights.group = antiquantGroupSize == 0 ? depth : antiquantGroupSize;
  const int64_t groups = (depth - 1) / weights.group + 1;
  weights.scale = loadForGroups(g, antiquantScale, groups, columns);
  if (antiquantOffset) {
    require::sameShape(antiquantOffset, antiquantScale);
    weights.offset = loadForGroups(g, antiquantOffset, groups, columns);
  }
  g.store(matmul(left, weights, y.dtype(), bias ? loadForGroups(g, bias, 1, columns) : Value()), y.unbounded());
}

void aclnnWeightQuantBatchMatmulV3(Graph& g, Input x, Input weight, Input antiquantScale, OptionalInput antiquantOffset,
                                   OptionalInput quantScale, OptionalInput quantOffset, OptionalInput bias,
                                   int antiquantGroupSize, int innerPrecise, Output y) {
  require::within("innerPrecise", innerPrecise, 0, 1);
  aclnnWeightQuantBatchMatmulV2(g, x, weight, antiquantScale, antiquantOffset, quantScale, quantOffset, bias,
                                antiquantGroupSize, y);
}

}  // namespace foothill::ops
