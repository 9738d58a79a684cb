#include "abi/atb/forms/forms.h"
#include "abi/atb/forms/steps.h"
#include "ops/common/codes.h"

namespace foothill::abi::forms {
namespace {

struct LinearOptions {
  int64_t transposeA;
  int64_t transposeB;
  int64_t resultOfCodes;  // a DType
};

// One for each column, and perhaps for each matrix of x.
void requireColumnTerms(ops::OptionalInput terms, DTypeSet dtypes, Dims result) {
  if (!terms) return;
  ops::require::dtypeIn(dtypes, terms);
  const int64_t columns = result[result.size() - 1];
  const bool forEach = terms.rank() == 2 && result.size() == 3 && terms.shape()[0] != 1;
  ops::require::shapeIs(terms, terms.rank() == 1 ? Shape{columns} : Shape{forEach ? result[0] : 1, columns});
}

Descriptions describeLinear(const Tensors& t, const LinearOptions& options) {
  const Operand &x = t["x"], &weight = t["weight"];
  const bool ofCodes = static_cast<bool>(t["deqScale"]);
  ops::require::dtypeIn(ofCodes ? DTypeSet{DType::kI8} : kSingleOrHalf, x);
  ops::require::sameDType(weight, x);
  ops::require::rankIn(x, 2, 3);
  ops::require::rankIn(weight, 2, 4);
  const Shape weights = matricesShapeOf(weight);
  const auto extent = [](Dims matrices, bool last) { return matrices[matrices.size() - (last ? 1 : 2)]; };
  if (extent(x.shape(), options.transposeA == 0) != extent(weights, options.transposeB != 0) ||
      (weights.size() == 3 && weights[0] != 1 && (x.rank() != 3 || weights[0] != x.shape()[0]))) {
    refuse("x has shape {} and weight has shape {}, which do not multiply with transposeA {} and transposeB {}",
           x.shape(), weight.shape(), options.transposeA, options.transposeB);
  }
  Shape shape(x.shape().part(0, x.rank() - 2));
  shape.push(extent(x.shape(), options.transposeA != 0));
  shape.push(extent(weights, options.transposeB == 0));
  requireColumnTerms(t["bias"], ofCodes ? DTypeSet{DType::kI32} : DTypeSet{x.dtype(), DType::kF32}, shape);
  requireColumnTerms(t["deqScale"], ops::kPackedScales | DTypeSet{DType::kF32}, shape);
  if (!t["accum"]) return {{ofCodes ? static_cast<DType>(options.resultOfCodes) : x.dtype(), shape}};
  ops::require::dtypeIn({DType::kF32}, t["accum"]);
  ops::require::shapeIs(t["accum"], shape);
  return {{DType::kF32, shape}};
}

void defineLinear(const Call& call, const LinearOptions& options) {
  Graph& g = call.g;
  Value x = g.load(call["x"]), weight = loadMatrices(g, call["weight"]);
  if (weight.rank() == 3 && weight.extent(0) == 1) weight = pick(weight, 0, 0);
  if (options.transposeA != 0) x = transpose(x);
  if (options.transposeB != 0) weight = transpose(weight);
  const auto columnTerms = [&](ops::OptionalInput terms) {
    if (!terms) return Value();
    return terms.count() == weight.extent(-1) ? flatten(g.load(terms)) : unsqueeze(g.load(terms), 1);
  };
  const Value added = call["accum"] ? g.load(call["accum"]) : columnTerms(call["bias"]);
  const Value scale = columnTerms(call["deqScale"]);
  const DType result = call["out"].dtype();
  call.give("out", scale ? scaledMatmul(x, {.codes = weight}, ops::scalingOf(scale, {}, {}, added), result)
                         : matmul(x, weight, result, added));
}

}  // namespace

Form formOf(const infer::LinearParam& param) {
  requireZeros("rsv", param.rsv);
  requireField("outDataType", param.outDataType, {ACL_DT_UNDEFINED, ACL_FLOAT16, ACL_BF16});
  if (param.enAccum) {
    requireField("hasBias", param.hasBias, {0});
    requireField("outDataType", param.outDataType, {ACL_DT_UNDEFINED});
  }
  Form form("LinearOperation", LinearOptions{param.transposeA, param.transposeB, param.outDataType}, describeLinear,
            defineLinear);
  form.inputs = {"x", "weight"};
  form.takeIf(param.hasBias, {"bias"});
  form.takeIf(param.outDataType != ACL_DT_UNDEFINED, {"deqScale"});
  form.takeIf(param.enAccum, {"accum"});
  form.outputs = {"out"};
  return form;
}

}  // namespace foothill::abi::forms
