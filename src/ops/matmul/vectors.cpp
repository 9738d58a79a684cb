// Products of vectors.
#include <string_view>

#include "ops/matmul/factors.h"

namespace foothill::ops {
namespace {

Value outerProduct(Graph& g, Input left, Input right, DType dtype, Output out) {
  require::rankIs(left, 1);
  require::rankIs(right, 1);
  require::shapeIs(out, Shape{left.shape()[0], right.shape()[0]});
  return unsqueeze(g.load(left, dtype), 1) * g.load(right, dtype);
}

}  // namespace

extern constexpr Rules aclnnGerRules{kExact, {rule::dtypes("self vec2 out", kCore), rule::castable("self vec2 out")}};
void aclnnGer(Graph& g, Input self, Input vec2, Output out) {
  g.store(outerProduct(g, self, vec2, require::promotable(self, vec2), out), out);
}

extern constexpr Rules aclnnAddrRules{
    kExact,
    {rule::dtypes("@inputs @outputs", {.any = kCore, .chips = kCoreReals}), rule::castable("@inputs @outputs")}};
void aclnnAddr(Graph& g, Input self, Input vec1, Input vec2, OptionalScalar beta, OptionalScalar alpha, Output out) {
  const DType common = require::promotable(self, vec1, vec2);
  const DType sums = widened(common);
  const auto times = [&](Value x, OptionalScalar factor) {
    if (!factor) return x;
    const bool whole = isInteger(common) || common == DType::kBool;
    const DTypeSet numbers = whole ? kIntegers : kNumbers - DTypeSet{DType::kBool};
    require::dtypeIn(common == DType::kBool ? numbers | DTypeSet{common} : numbers, factor);
    requireHeldBy(sums, factor);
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

extern constexpr Rules aclnnEinsumRules{
    kAccumulated,
    {rule::length("tensors", 2, 2), rule::dtypes("tensors", kSingleOrHalf | kIntegers),
     rule::sameDType("tensors output")}};
void aclnnEinsum(Graph& g, InputList tensors, Text equation, Output output) {
  Input left = tensors[0];
  Input right = tensors[1];
  const std::string_view text = equation;
  if (text == "a,b->ab") return g.store(outerProduct(g, left, right, left.dtype(), output), output);
  if (text != "abcd,abced->abce")
    refuse(R"(equation is {}, but must be "abcd,abced->abce" or "a,b->ab")", quoted(text));

  require::rankIs(right, 5);
  require::shapeIs(left, spliced(right.shape(), 3, {}));
  require::shapeIs(output, right.shape().part(0, 4));
  g.store(pick(matmul(g.load(right), unsqueeze(g.load(left), -1), left.dtype()), -1, 0), output);
}

extern constexpr Rules aclnnLinalgCrossRules{kExact,
                                             {rule::dtypes("self", kCore - DTypeSet{DType::kBool}),
                                              rule::sameDType("self other out"), rule::ranks("out", 1, kMaxRank)}};
void aclnnLinalgCross(Graph& g, Input self, Input other, int64_t dim, Output out) {
  require::broadcastsTo(out, self, other);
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
