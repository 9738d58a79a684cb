#include "abi/atb/forms.h"
#include "math/products.h"

namespace foothill::abi::forms {
namespace {

struct LinearOptions {
  int64_t transposeA;
  int64_t transposeB;
};

Descriptions describeLinear(const Tensors& t, const LinearOptions& options) {
  const Operand &x = t["x"], &weight = t["weight"];
  ops::require::dtypeIn(kSingleOrHalf, x);
  ops::require::sameDType(weight, x);
  ops::require::rankIn(x, 2, 3);
  ops::require::rankIn(weight, 2, x.rank());
  const auto extent = [](ops::Input matrix, bool last) { return matrix.shape()[matrix.rank() - (last ? 1 : 2)]; };
  if (extent(x, options.transposeA == 0) != extent(weight, options.transposeB != 0) ||
      (weight.rank() == 3 && weight.shape()[0] != x.shape()[0])) {
    refuse("x has shape {} and weight has shape {}, which do not multiply with transposeA {} and transposeB {}",
           x.shape(), weight.shape(), options.transposeA, options.transposeB);
  }
  Shape shape(x.shape().part(0, x.rank() - 2));
  shape.push(extent(x, options.transposeA != 0));
  shape.push(extent(weight, options.transposeB == 0));
  if (t["accum"]) {
    ops::require::dtypeIn({DType::kF32}, t["accum"]);
    ops::require::shapeIs(t["accum"], shape);
  }
  return {{t["accum"] ? DType::kF32 : x.dtype(), shape}};
}

void defineLinear(const Call& call, const LinearOptions& options) {
  Graph& g = call.g;
  const Value x = g.load(call["x"]), weight = g.load(call["weight"]);
  const Value a = options.transposeA != 0 ? transpose(x) : x, b = options.transposeB != 0 ? transpose(weight) : weight;
  const Value product = matmul(a, b, call["out"].dtype(), call["accum"] ? g.load(call["accum"]) : Value());
  g.store(reshape(product, call["out"].shape()), call["out"]);
}

}  // namespace

Form formOf(const infer::LinearParam& param) {
  requireZeros("rsv", param.rsv);
  requireField("hasBias", param.hasBias, {false});
  requireField("outDataType", param.outDataType, {ACL_DT_UNDEFINED});
  Form form("LinearOperation", LinearOptions{param.transposeA, param.transposeB}, describeLinear, defineLinear);
  form.inputs = {"x", "weight"};
  if (param.enAccum) form.inputs.emplace_back("accum");
  form.outputs = {"out"};
  return form;
}

Form formOf(const infer::ElewiseParam& /*param*/) { refuse("Foothill has no ElewiseOperation"); }
Form formOf(const infer::RmsNormParam& /*param*/) { refuse("Foothill has no RmsNormOperation"); }
Form formOf(const infer::GroupTopkParam& /*param*/) { refuse("Foothill has no GroupTopkOperation"); }
Form formOf(const infer::PagedAttentionParam& /*param*/) { refuse("Foothill has no PagedAttentionOperation"); }
Form formOf(const infer::SelfAttentionParam& /*param*/) { refuse("Foothill has no SelfAttentionOperation"); }

}  // namespace foothill::abi::forms
