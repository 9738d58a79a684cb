// Products that quantise their left side themselves.
#include <string_view>

#include "math/axis.h"
#include "math/segments.h"
#include "ops/common/elements.h"
#include "ops/common/row_codes.h"
#include "ops/matmul/expert_calls.h"

namespace foothill::ops {
namespace {

// [rows, 1] or [1, 1].
Value scaleOfLeftSide(const QuantisingProduct& call, Value x) {
  const bool forAll = call.xQuantMode != nullptr && std::string_view(call.xQuantMode) == "pertensor";
  if (call.xScale) {
    require::shapeIs(call.xScale, Shape{forAll ? 1 : x.extent(0)});
    return unsqueeze(x.graph->load(call.xScale, DType::kF32), 1);
  }
  return rowPeaks(forAll ? reshape(x, Shape{1, x.count()}) : x) / largestCode(DType::kI8);
}

void storeQuantisingProduct(Graph& g, const QuantisingProduct& call) {
  Value x = g.loadWide(call.x);
  if (call.smoothScale) {
    require::shapeIs(call.smoothScale, Shape{x.extent(1)});
    x = x * g.loadWide(call.smoothScale);
  }
  const QuantizedMatrix weights = loadWeights(g, call.weight, x.extent(1), call.transposeWeight);
  require::shapeIs(call.out, Shape{x.extent(0), weights.columns()});
  const auto ofColumns = [&](OptionalInput term) {
    if (!term) return Value();
    require::shapeIs(term, spliced(weights.codes.shape(), weights.codes.rank() - 2, {}));
    return unsqueeze(g.strided(term), -2);
  };
  const Value rowScale = scaleOfLeftSide(call, x);
  const Value codes = quantized(x / rowScale, DType::kI8);
  const Value sumBias = ofColumns(call.bias);
  const Scaling scaling{sumBias, plainScale(ofColumns(call.weightScale)), broadcastTo(rowScale, Shape{x.extent(0), 1})};
  if (!call.groupList) return g.store(scaledMatmul(codes, weights, scaling, call.out.dtype()), call.out);
  require::shapeIs(call.groupList, Shape{weights.codes.extent(0)});
  g.store(matmulByRows(codes, g.load(call.groupList, DType::kI64), {}, {weights}, scaling, call.out.dtype()), call.out);
}

constexpr Rules kQuantisingProduct{
    kAccumulated,
    {rule::dtypes("x smoothScale xScale out", kSingleOrHalf), rule::dtypes("weight", {DType::kI8}),
     rule::dtypes("weightScale", kPackedScales | DTypeSet{DType::kF32}), rule::dtypes("bias", {DType::kI32}),
     rule::rank("x", 2), rule::absent("xOffset"), rule::words("xQuantMode", "pertoken pertensor")}};

}  // namespace

extern constexpr Rules aclnnQuantMatmulDequantRules{kAccumulated,
                                                    {rule::like(kQuantisingProduct), rule::rank("weight", 2)}};
extern constexpr Rules aclnnQuantGroupedMatmulDequantRules{
    kAccumulated,
    {rule::like(kQuantisingProduct), rule::rank("weight", 3), rule::given("groupList"),
     rule::dtypes("groupList", kIndices), rule::notEmpty("groupList")}};
extern constexpr Rules aclnnQuantGroupedMatmulDequantWeightNZRules = aclnnQuantGroupedMatmulDequantRules;

void aclnnQuantMatmulDequant(Graph& g, const QuantisingProduct& call) { storeQuantisingProduct(g, call); }
void aclnnQuantGroupedMatmulDequant(Graph& g, const QuantisingProduct& call) { storeQuantisingProduct(g, call); }
void aclnnQuantGroupedMatmulDequantWeightNZ(Graph& g, const QuantisingProduct& call) {
  storeQuantisingProduct(g, call);
}

}  // namespace foothill::ops
