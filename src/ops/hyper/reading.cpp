// A layer's input from the residual streams, and the weights with which its output will be written back.
#include "math/axis.h"
#include "math/products.h"
#include "ops/hyper/calls.h"
#include "ops/hyper/token_axes.h"

namespace foothill::ops {
namespace {

constexpr Rules kReading{
    kAccumulated,
    {rule::dtypes("x", kStreamTypes), rule::dtypes("phi alpha gamma", {DType::kF32}),
     rule::dtypes("hPost invRms hMix hPre", {DType::kF32}), rule::ranks("x", 3, 4), rule::notEmpty("x"),
     rule::extent("x", -2, 1, 1024), streamsOnA950("x"), rule::extent("x", -1, 16, 16384, 16).on(k950),
     rule::rank("alpha", 1), rule::oneOf("innerPrecise", {0, 1})}};

// What both directions make of the inputs that they share. hMix has a part for each member of alpha.
struct Mixture {
  Mixture(Graph& g, const auto& call)
      : tokens(g, call.x),
        n(call.x.shape()[call.x.rank() - 2]),
        width(call.x.shape()[call.x.rank() - 1]),
        hasResidual(call.alpha.count() == 3),
        columns(n * (hasResidual ? n + 2 : 2)),
        cubeMathType(call.innerPrecise == 1 ? 1 : 0),
        streams(tokens.load(call.x, {n, width})) {
    require::shapeIs(call.phi, Shape{columns, n * width});
    phi = g.load(call.phi);
    if (call.gamma) {
      require::shapeIs(call.gamma, Shape{n, width});
      gamma = flatten(g.load(call.gamma));
    }
    const Value alpha = g.load(call.alpha);
    const auto spread = [&](int64_t member) { return broadcastTo(pick(alpha, 0, member), Shape{lengthOf(member)}); };
    alphaOfColumn = hasResidual ? concat({spread(0), spread(1), spread(2)}, 0) : concat({spread(0), spread(1)}, 0);
  }

  int64_t lengthOf(int64_t member) const { return member == 2 ? n * n : n; }
  Value part(Value mix, int64_t member) const { return slice(mix, -1, member * n, lengthOf(member)); }
  // Each call gives a new value, so that the conversion can join its reader's loop.
  Value rows() const { return wide(flatten(streams, 1)); }
  Value weighted(Value x) const { return gamma ? x * gamma : x; }
  Value product(Value a, Value b) const {
    const Value left = roundedForCube(a, cubeMathType);
    return matmul(left, roundedForCube(b, cubeMathType), DType::kF32);
  }

  TokenAxes tokens;
  int64_t n;
  int64_t width;
  bool hasResidual;
  int64_t columns;
  int8_t cubeMathType;
  Value streams;
  Value phi;
  Value gamma;
  Value alphaOfColumn;
};

void storeWhole(Graph& g, Value value, OptionalOutput out, const Shape& shape) {
  if (!out) return;
  require::shapeIs(out, shape);
  g.store(reshape(value, shape), out);
}

}  // namespace

extern constexpr Rules aclnnMhcPreRules{kAccumulated,
                                        {rule::like(kReading), rule::sameDType("x hIn"),
                                         rule::dtypes("bias hRes", {DType::kF32}), rule::extent("alpha", 0, 2, 3)},
                                        k910B};
void aclnnMhcPre(Graph& g, const StreamReading& call) {
  const Mixture m(g, call);
  require::shapeIs(call.bias, Shape{m.columns});
  const Value invRms = rsqrt(sum(square(m.rows()), 1) / (m.n * m.width) + call.normEps);
  const Value mix = m.product(m.weighted(m.rows()), transpose(m.phi));
  const Value logits = mix * invRms * m.alphaOfColumn + g.load(call.bias);
  const Value pre = sigmoid(m.part(logits, 0)) + call.hcEps;

  m.tokens.store(matmul(unsqueeze(pre, 1), m.streams, m.streams.dtype()), call.hIn, {m.width});
  m.tokens.store(2 * sigmoid(m.part(logits, 1)), call.hPost, {m.n});
  if (m.hasResidual) {
    m.tokens.store(m.part(logits, 2), call.hRes, {m.n, m.n});
  } else {
    g.store(g.constant(0, DType::kF32), call.hRes);
  }
  m.tokens.store(invRms, call.invRms, {});
  m.tokens.store(mix, call.hMix, {m.columns});
  m.tokens.store(pre, call.hPre, {m.n});
}

extern constexpr Rules aclnnMhcPreV2Rules = aclnnMhcPreRules;
void aclnnMhcPreV2(Graph& g, const StreamReading& call) { aclnnMhcPre(g, call); }

extern constexpr Rules aclnnMhcPreBackwardRules{
    kAccumulated,
    {rule::like(kReading), rule::sameDType("x gradHIn gradXPost gradX"),
     rule::dtypes("gradHPost gradHRes gradPhi gradAlpha gradBias gradGamma", {DType::kF32}),
     rule::extent("alpha", 0, 3, 3)},
    k910B};
void aclnnMhcPreBackward(Graph& g, const StreamReadingGradient& call) {
  const Mixture m(g, call);
  const Value gradIn = m.tokens.load(call.gradHIn, {m.width});
  const Value invRms = unsqueeze(m.tokens.load(call.invRms, {}), 1);
  const Value mix = m.tokens.load(call.hMix, {m.columns});
  const Value pre = m.tokens.load(call.hPre, {m.n});
  const Value post = m.tokens.load(call.hPost, {m.n});

  const Value share = pre - call.hcEps;
  const Value ofPre = pick(matmul(m.streams, unsqueeze(gradIn, 2), DType::kF32), 2, 0) * share * (1 - share);
  const Value ofPost = m.tokens.load(call.gradHPost, {m.n}) * post * (1 - post / 2);
  const Value ofLogits = concat({ofPre, ofPost, flatten(m.tokens.load(call.gradHRes, {m.n, m.n}), 1)}, 1);
  const Value byColumn = sum(ofLogits * mix * invRms, 0);
  const auto ofAlpha = [&](int64_t member) { return sum(m.part(byColumn, member), 1); };
  storeWhole(g, concat({ofAlpha(0), ofAlpha(1), ofAlpha(2)}, 1), call.gradAlpha, {3});
  storeWhole(g, sum(ofLogits, 0), call.gradBias, {m.columns});

  const Value ofMix = ofLogits * m.alphaOfColumn * invRms;
  const Value ofWeighted = m.product(ofMix, m.phi);
  storeWhole(g, m.product(transpose(ofMix), m.weighted(m.rows())), call.gradPhi, {m.columns, m.n * m.width});
  storeWhole(g, m.gamma ? sum(ofWeighted * m.rows(), 0) : full(g, Shape{m.n, m.width}, 0, DType::kF32), call.gradGamma,
             {m.n, m.width});

  const Value throughRms = sum(ofMix * mix, 1) * square(invRms) / (m.n * m.width);
  const Value ofRows = m.weighted(ofWeighted) - m.rows() * throughRms;
  Value ofStreams = reshape(ofRows, m.streams.shape()) + unsqueeze(pre, 2) * wide(unsqueeze(gradIn, 1));
  if (call.gradXPost) ofStreams = ofStreams + wide(m.tokens.load(call.gradXPost, {m.n, m.width}));
  m.tokens.store(ofStreams, call.gradX, {m.n, m.width});
}

extern constexpr Rules aclnnMhcPreBackwardV2Rules = aclnnMhcPreBackwardRules;
void aclnnMhcPreBackwardV2(Graph& g, const StreamReadingGradient& call) { aclnnMhcPreBackward(g, call); }

}  // namespace foothill::ops
