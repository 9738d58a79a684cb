// Products of vectors.
#include <string_view>

#include "math/products.h"
#include "ops/common/definition.h"

namespace foothill::ops {
namespace {

Value outerProduct(Graph& g, Input left, Input right, DType dtype, Output out) {
  require::rankIs(left, 1);
  require::rankIs(right, 1);
  require::shapeIs(out, Shape{left.shape()[0], right.shape()[0]});
  return unsqueeze(g.load(left, dtype), 1) * g.load(right, dtype);
}

}  // namespace

void aclnnGer(Graph& g, Input self, Input vec2, Output out) {
  require::dtypeIn(kCore, self, vec2, out);
  const DType common = require::promotable(self, vec2);
  require::castable(common, out);
  g.store(outerProduct(g, self, vec2, common, out), out);
}

void aclnnAddr(Graph& g, Input self, Input vec1, Input vec2, OptionalScalar beta, OptionalScalar alpha, Output out) {
  require::dtypeIn(g.chip() == Chip::kAny ? kCore : kCore - kComplex, self, vec1, vec2, out);
  const DType common = require::promotable(self, vec1, vec2);
  require::castable(common, out);
  const DType sums = widened(common);
  const auto times = [&](Value x, OptionalScalar factor) {
    if (!factor) return x;
    const bool whole = isInteger(common) || common == DType::kBool;
    const DTypeSet numbers = whole ? kIntegers : kNumbers - DTypeSet{DType::kBool};
    require::dtypeIn(common == DType::kBool ? numbers | DTypeSet{common} : numbers, factor);
    return x * g.constant(factor, sums);
  };
  const Value product = times(outerProduct(g, vec1, vec2, sums, out), alpha);
  require::broadcastable(self, out.shape());
  const Value addend = times(g.load(self, sums), beta);
  const bool ignoresSelf = beta && beta.real() == 0 && beta.imaginary() == 0;
  g.store(ignoresSelf ? product : addend + product, out);
}

void aclnnInplaceAddr(Graph& g, Output selfRef, Input vec1, Input vec2, OptionalScalar beta, OptionalScalar alpha) {
  aclnnAddr(g, selfRef, vec1, vec2, beta, alpha, selfRef);
}

void aclnnEinsum(Graph& g, InputList tensors, Text equation, Output output) {
  if (tensors.size() != 2) refuse("tensors has {} members, but must have 2", tensors.size());
  Input left = tensors[0];
  Input right = tensors[1];
  require::dtypeIn(kSingleOrHalf | kIntegers, left);
  require::sameDType(right, left);
  require::sameDType(output, left);
  const std::string_view text = equation;
  if (text == "a,b->ab") return g.store(outerProduct(g, left, right, left.dtype(), output), output);
  if (text != "abcd,abced->abce") refuse(R"(equation is "{}", but must be "abcd,abced->abce" or "a,b->ab")", text);

  require::rankIs(right, 5);
  require::shapeIs(left, spliced(right.shape(), 3, {}));
  require::shapeIs(output, right.shape().part(0, 4));
  g.store(pick(matmul(g.load(right), unsqueeze(g.load(left), -1), left.dtype()), -1, 0), output);
}

void aclnnLinalgCross(Graph& g, Input self, Input other, int64_t dim, Output out) {
  require::dtypeIn(kCore - DTypeSet{DType::kBool}, self);
  require::sameDType(other, self);
  require::sameDType(out, self);
  require::broadcastsTo(out, self, other);
  require::rankIn(out, 1);
  const int axis = require::axisOf(out, "dim", dim);
  if (out.shape()[axis] != 3)
    refuse("the inputs broadcast to {}, but axis {} must have an extent of 3", out.shape(), dim);

  const Value a = broadcastTo(g.loadWide(self), out.shape());
  const Value b = broadcastTo(g.loadWide(other), out.shape());
  const auto component = [&](int64_t i, int64_t j) {
    return slice(a, axis, i, 1) * slice(b, axis, j, 1) - slice(a, axis, j, 1) * slice(b, axis, i, 1);
  };
  g.store(concat({component(1, 2), component(2, 0), component(0, 1)}, axis), out);
}

}  // namespace foothill::ops
