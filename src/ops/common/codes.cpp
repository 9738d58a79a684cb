#include "ops/common/codes.h"

#include "math/quantize.h"

namespace foothill::ops {
namespace {

constexpr int64_t kCodesOfWord = 8;

bool fillsWholeBytes(Input weight, Value codes, int along) {
  const Dims strides = stridesOf(codes.data());
  if (weight.empty()) return true;
  if (strides[along] != 1 && codes.extent(along) != 1) return false;
  if (!kPacked.contains(weight.dtype())) return true;
  for (int axis = 0; axis < codes.rank(); ++axis) {
    if ((axis == along ? codes.extent(axis) : strides[axis]) % 2 != 0) return false;
  }
  return weight.view().offset % 2 == 0;
}

Value float4Values(Input matrices, Value codes, int64_t depth) {
  const QuantizedMatrix bytes = pairsIn(matrices, codes, depth);
  const DType dtype = matrices.dtype() == DType::kF32 ? DType::kE2M1 : matrices.dtype();
  if (bytes.pairs == FOOTHILL_PAIRS_ACROSS) return unpackedPairs(bytes.codes, dtype);
  return transpose(unpackedPairs(transpose(bytes.codes), dtype));
}

QuantizedMatrix weightsIn(Graph& g, Input weight, int64_t depth, bool transposed, bool holdsFloat4) {
  const Value codes = transposed ? transpose(g.strided(weight)) : g.strided(weight);
  QuantizedMatrix weights{holdsFloat4 ? float4Values(weight, codes, depth) : codes};
  if (kFourBitCodes.contains(weight.dtype())) weights = pairsIn(weight, codes, depth);
  if (weights.rows() != depth) {
    refuse("{} has shape {}, but must hold {} {}, one for each term of the sums", weight.name(), weight.shape(), depth,
           transposed ? "columns" : "rows");
  }
  weights.group = std::max<int64_t>(depth, 1);
  return weights;
}

}  // namespace

QuantizedMatrix pairsIn(Input weight, Value codes, int64_t depth) {
  Graph& g = *codes.graph;
  const int rows = codes.rank() - 2;
  const bool down = !kPacked.contains(weight.dtype())
                        ? codes.extent(rows) != depth
                        : stridesOf(codes.data())[rows] == 1 && codes.extent(rows) % 2 == 0;
  const int along = down ? rows : rows + 1;
  if (!fillsWholeBytes(weight, codes, along)) {
    refuse("{} has shape {}, strides {} and offset {}, but its 4-bit codes must fill whole bytes along one axis",
           weight.name(), weight.shape(), weight.strides(), weight.view().offset);
  }
  const Shape ones = reduced(codes.shape(), Axes::range(rows, rows + 2), true);
  return {g.reinterpret(codes, DType::kI8, along), down ? FOOTHILL_PAIRS_DOWN : FOOTHILL_PAIRS_ACROSS,
          full(g, ones, 1, DType::kF32)};
}

Value loadCodes(Graph& g, Input x) {
  if (kFloat4.contains(x.dtype())) {
    return x.rank() < 2 ? unpackedPairs(loadPairs(g, x), x.dtype()) : float4Values(x, g.strided(x), 0);
  }
  if (!kFourBitCodes.contains(x.dtype())) return g.strided(x);
  return unpackedPairs(x.dtype() == DType::kI4 ? loadPairs(g, x) : atLeastRank1(g.load(x)));
}

void storeCodes(Graph& g, Value codes, Output out) {
  if (out.dtype() != DType::kI32) {
    require::shapeIs(out, codes.shape());
    if (!kPacked.contains(out.dtype())) return g.store(codes, out);
    const Value target = pairsTarget(g, out);
    return g.store(packedInPairs(codes, out.dtype()), target);
  }
  const int last = codes.rank() - 1;
  if (last < 0 || codes.extent(last) % kCodesOfWord != 0) {
    refuse("{} holds {} codes in each element, so the last extent of {} must be a multiple of that", out.name(),
           kCodesOfWord, codes.shape());
  }
  require::shapeIs(out, spliced(codes.shape(), last, Shape{codes.extent(last) / kCodesOfWord}));
  if (out.empty()) return;
  if (out.strides()[last] != 1 && out.shape()[last] != 1) {
    refuse("{} has strides {}, but its 4-bit codes must be consecutive along the last axis", out.name(), out.strides());
  }
  g.store(packedInPairs(codes), g.reinterpret(g.target(out), DType::kI8));
}

QuantizedMatrix loadWeights(Graph& g, Input weight, int64_t depth, bool transposed) {
  return weightsIn(g, weight, depth, transposed, kFloat4.contains(weight.dtype()));
}

QuantizedMatrix loadWeightCodes(Graph& g, Input weight, int64_t depth, bool transposed) {
  return weightsIn(g, weight, depth, transposed, (kFloatWeightCodes - kFloat8).contains(weight.dtype()));
}

Value plainScale(Value scale) { return kPackedScales.contains(scale.dtype()) ? scaleIn(scale) : scale; }

Scaling scalingOf(Value scale, Value offset, Value rowScale, Value bias) {
  if (scale && kPackedScales.contains(scale.dtype())) offset = offset ? packableOffset(wide(offset)) : offsetIn(scale);
  Scaling scaling{.columnScale = scale ? plainScale(scale) : scale, .rowScale = rowScale};
  (bias && bias.dtype() == DType::kI32 ? scaling.sumBias : scaling.bias) = bias;
  if (offset) scaling.bias = scaling.bias ? wide(scaling.bias) + wide(offset) : offset;
  return scaling;
}

bool liesTransposed(Input matrices) {
  const int last = matrices.rank() - 1;
  return matrices.strides()[last] != 1 && matrices.strides()[last - 1] == 1;
}

void storeProduct(Value product, Value target) {
  target.graph->store(target.dtype() == DType::kI8 ? quantized(product, DType::kI8) : product, target);
}

namespace require {

void namedBy(int64_t dstType, Output y) {
  if (dstType == static_cast<int64_t>(y.dtype()) || dstType == static_cast<int64_t>(codesOf(y))) return;
  refuse("dstType is {}, but must be {}, since {} has dtype {}", dstType, static_cast<int>(y.dtype()), y.name(),
         y.dtype());
}

void shortInnerAxis(Input matrices) {
  constexpr int64_t kLongest = 65535;
  const int inner = matrices.rank() - (liesTransposed(matrices) ? 2 : 1);
  if (matrices.shape()[inner] > kLongest) {
    refuse("{} has shape {}, but must have at most {} on axis {}, which is the inner one in memory", matrices.name(),
           matrices.shape(), kLongest, inner);
  }
}

void dtypeBeside(Input operand, DTypeSet allowed, Input other) {
  if (!operand || allowed.contains(operand.dtype())) return;
  refuse("{} has dtype {}, but must be {}, since {} has dtype {}", operand.name(), operand.dtype(), allowed,
         other.name(), other.dtype());
}

}  // namespace require
}  // namespace foothill::ops
