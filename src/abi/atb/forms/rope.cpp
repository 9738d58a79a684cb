#include "math/rope.h"

#include "abi/atb/forms/forms.h"
#include "abi/atb/forms/steps.h"

namespace foothill::abi::forms {
namespace {

struct RopeOptions {
  int64_t parts;
};

Descriptions describeRope(const Tensors& t, const RopeOptions& options) {
  const Operand &query = t["query"], &key = t["key"], &cos = t["cos"];
  ops::require::dtypeIn(kSingleOrHalf, query, cos);
  ops::require::sameDType(key, query);
  ops::require::sameDType(t["sin"], cos);
  ops::require::rankIs(cos, 2);
  ops::require::sameShape(t["sin"], cos);
  const int64_t tokens = cos.shape()[0], size = cos.shape()[1];
  if (size == 0 || size % options.parts != 0) {
    refuse("cos has shape {}, but its rows must be a positive multiple of rotaryCoeff, {}", cos.shape(), options.parts);
  }
  for (const Operand* x : {&query, &key}) {
    ops::require::rankIn(*x, 2, 4);
    const int64_t rows = elementCount(x->shape().part(0, x->rank() == 4 ? 2 : 1)), last = x->shape()[x->rank() - 1];
    if (rows != tokens || last % size != 0) {
      refuse("{} has shape {}, but for cos of shape {} must have {} tokens of whole heads of {}", x->name(), x->shape(),
             cos.shape(), tokens, size);
    }
  }
  return {Described::like(query), Described::like(key)};
}

void defineRope(const Call& call, const RopeOptions& options) {
  Graph& g = call.g;
  const Value cos = unsqueeze(g.load(call["cos"]), 1), sin = unsqueeze(g.load(call["sin"]), 1);
  const auto rotate = [&](ops::Input x, const char* out) {
    if (x.empty()) return;
    const Value heads = reshape(g.load(x), Shape{cos.extent(0), x.count() / cos.count(), cos.extent(2)});
    call.give(out, rope(heads, cos, sin, cos.extent(2) / options.parts));
  };
  rotate(call["query"], "ropeQ");
  rotate(call["key"], "ropeK");
}

}  // namespace

Form formOf(const infer::RopeParam& param) {
  requireZeros("rsv", param.rsv);
  requireField("cosFormat", param.cosFormat, {0});
  requireRotaryParts("rotaryCoeff", param.rotaryCoeff);
  Form form("RopeOperation", RopeOptions{param.rotaryCoeff}, describeRope, defineRope);
  form.inputs = {"query", "key", "cos", "sin", {"seqlen", Port::kUnread}};
  form.outputs = {"ropeQ", "ropeK"};
  return form;
}

}  // namespace foothill::abi::forms
