// Quantisers that first multiply by small matrices, which spread a row's outliers.
#include "ops/common/members.h"
#include "ops/common/row_codes.h"
#include "ops/common/scaled_blocks.h"

namespace foothill::ops {
namespace {

constexpr ChipDTypes kRotatedFloats{.any = kSingleOrHalf, .chips = kHalves};
constexpr ChipDTypes kRotatedScales{.any = {DType::kF32, DType::kE8M0}, .ascend910B = {DType::kF32}};

Value rotated(Value x, Input rotation) {
  const Value matrices = x.graph->strided(rotation);
  const int64_t size = matrices.extent(-1);
  if (x.extent(-1) % size != 0) {
    refuse("x has shape {}, but its last extent must be a multiple of that of rotation, {}", x.shape(), size);
  }
  const int64_t count = x.extent(-1) / size;
  require::shapeIs(rotation, rotation.rank() == 2 ? Shape{size, size} : Shape{count, size, size});
  if (x.count() == 0) return x;
  const int64_t parts = rotation.rank() == 2 ? 1 : count;
  const Value blocks = transpose(reshape(x, Shape{x.count() / (parts * size), parts, size}), 0, 1);
  return reshape(transpose(matmul(blocks, matrices, x.dtype()), 0, 1), x.shape());
}

// Within alpha times each block's peak, if alpha lies between 0 and 1.
Value clippedInBlocks(Value x, const AxisBlocks& blocks, Value alpha) {
  const Value peaks = blocks.peaks(x);
  const Value limits = blocks.spread(cast(where((alpha > 0) & (alpha < 1), peaks * alpha, peaks), x.dtype()));
  return clamp(x, -limits, limits);
}

}  // namespace

extern constexpr Rules aclnnRotateQuantRules{
    kAccumulated,
    {rule::dtypes("x", kRotatedFloats), rule::sameDType("x rotation"), rule::dtypes("alpha", kSingleOrHalf),
     rule::dtypes("yOut", {.any = kMxCodes | kFourBitCodes | DTypeSet{DType::kI8},
                           .ascend910B = kFourBitCodes | DTypeSet{DType::kI8},
                           .ascend950 = kMxCodes - DTypeSet{DType::kE1M2}}),
     rule::dtypes("scaleOut", {.any = kRotatedScales.any, .ascend910B = {DType::kF32}, .ascend950 = {DType::kE8M0}}),
     rule::ranks("x", 1, kMaxRank - 1), rule::ranks("rotation", 2, 3), rule::extent("rotation", -1, 1, kNoLimit),
     rule::words("roundMode", "rint round floor"), rule::range("scaleAlg", 0, 2), rule::range("dstTypeMax", 0),
     rule::oneOf("trans", {0}), rule::rank("x rotation", 2).on(k910B), rule::extent("x", -1, 128, 16000, 8).on(k910B),
     rule::extent("rotation", -1, 16, 1024).on(k910B), rule::extent("rotation", -1, 32, 128, 32).on(k950),
     rule::absent("alpha").on(k910B)}};
void aclnnRotateQuant(Graph& g, Input x, Input rotation, OptionalInput alpha, int64_t axis, OptionalText roundMode,
                      int64_t scaleAlg, double dstTypeMax, bool /*trans*/, Output yOut, Output scaleOut) {
  if (require::axisOf(x, "axis", axis) != x.rank() - 1) refuse("axis is {}, but must be the last of x", axis);
  const bool isMx = kMxCodes.contains(yOut.dtype());
  require::dtypeBeside(scaleOut, {isMx ? DType::kE8M0 : DType::kF32}, yOut);
  const Value y = rotated(g.load(x), rotation);
  if (!isMx) {
    if (alpha || scaleAlg != 0 || dstTypeMax != 0) refuse("alpha, scaleAlg and dstTypeMax are not for integer codes");
    return storeRoundedCodes(scaledByRows(wide(y), codesOf(yOut), scaleOut), roundMode, yOut);
  }
  if (g.chip() != Chip::kAny && scaleAlg == (kFloat4.contains(yOut.dtype()) ? 1 : 2)) {
    refuse("scaleAlg is {}, which this chip lacks for codes of {}", scaleAlg, yOut.dtype());
  }
  const AxisBlocks blocks = mxBlocks(y, -1);
  storeMx(alpha ? clippedInBlocks(y, blocks, loadNumber(g, alpha)) : y, blocks, {scaleAlg, dstTypeMax}, roundMode, yOut,
          scaleOut);
}

extern constexpr Rules aclnnFlatQuantRules{
    kAccumulated,
    {rule::dtypes("x", kRotatedFloats), rule::sameDType("x kroneckerP1 kroneckerP2"),
     rule::dtypes("out", {.any = kFourBitCodes | DTypeSet{DType::kE2M1}, .ascend910B = kFourBitCodes}),
     rule::dtypes("quantScale", kRotatedScales), rule::rank("x", 3), rule::above("clipRatio", 0),
     rule::range("clipRatio", 0, 1)}};
extern constexpr Rules aclnnFlatQuantV2Rules{kAccumulated,
                                             {rule::like(aclnnFlatQuantRules), rule::range("dstTypeMax", 0, 12)}};

void aclnnFlatQuantV2(Graph& g, Input x, Input kroneckerP1, Input kroneckerP2, double clipRatio, double dstTypeMax,
                      Output out, Output quantScale) {
  require::shapeIs(kroneckerP1, Shape{x.shape()[1], x.shape()[1]});
  require::shapeIs(kroneckerP2, Shape{x.shape()[2], x.shape()[2]});
  const bool isMx = out.dtype() == DType::kE2M1;
  require::dtypeBeside(quantScale, {isMx ? DType::kE8M0 : DType::kF32}, out);
  const Value right = matmul(g.strided(x), g.strided(kroneckerP2), x.dtype());
  const Value y = wide(flatten(matmul(g.strided(kroneckerP1), right, x.dtype()), 1));
  if (isMx) {
    if (clipRatio != 1) refuse("clipRatio is {}, but must be 1 for codes of {}", clipRatio, out.dtype());
    const MxScaling scaling{dstTypeMax != 0 ? MxScaling::kAboveLimit : MxScaling::kBelowPeak, dstTypeMax};
    return storeMx(y, mxBlocks(y, -1), scaling, nullptr, out, quantScale);
  }
  if (dstTypeMax != 0) refuse("dstTypeMax is {}, but must be 0 for integer codes", dstTypeMax);
  const Value scales = rowPeaks(y) / (largestCode(DType::kI4) * clipRatio);
  storeRowScales(scales, quantScale);
  storeRoundedCodes(reshape(y / scales, x.shape()), nullptr, out);
}

void aclnnFlatQuant(Graph& g, Input x, Input kroneckerP1, Input kroneckerP2, double clipRatio, Output out,
                    Output quantScale) {
  aclnnFlatQuantV2(g, x, kroneckerP1, kroneckerP2, clipRatio, 0, out, quantScale);
}

}  // namespace foothill::ops
