// Attention between its four projections. Each step is a result, which the gradient is given back.
#include <cmath>

#include "math/norms.h"
#include "math/products.h"
#include "ops/common/definition.h"
#include "ops/common/half_steps.h"
#include "ops/older/definitions.h"
#include "ops/older/masks.h"

namespace foothill::ops::older {
namespace {

struct Heads {
  explicit Heads(const Call& call)
      : count(call.integer("attn_head_num", 1, INT32_MAX)),
        size(call.integer("attn_dim_per_head", 1, INT32_MAX)),
        queries(call.integer("tgt_len", 1, INT32_MAX)),
        keys(call.integer("src_len", 1, INT32_MAX)),
        batch(call.floatsOfRank(0, 2).extent(0) / queries),
        keep(keepProbability(call, "keep_prob")),
        isInSteps(roundsEachStep(call.g, call.input(0).dtype())) {
    call.integer("softmax_use_float", 0, 1, 1);  // it always does, and the dtype of its result says the rest
  }

  int64_t width() const { return count * size; }
  double scale() const { return 1 / std::sqrt(static_cast<double>(size)); }
  // Of the query, the key or the value, by the place of that input.
  int64_t length(size_t place) const { return place == 0 ? queries : keys; }
  Shape rows(size_t place) const { return {elementCount(Shape{batch, length(place)}), width()}; }
  Shape apart(size_t place) const { return {batch, count, length(place), size}; }
  Shape scores() const { return {batch, count, queries, keys}; }
  Shape weight() const { return {width(), width()}; }

  Value split(Value x, size_t place) const {
    return transpose(reshape(x, Shape{batch, length(place), count, size}), 1, 2);
  }
  Value joined(Value x, size_t place) const { return reshape(transpose(x, 1, 2), rows(place)); }
  Value step(Value x) const { return isInSteps ? roundedToF16(x) : x; }
  Value times(Value a, Value b, Value bias = {}) const { return step(matmul(a, b, DType::kF32, bias)); }

  int64_t count, size, queries, keys, batch;
  float keep;
  bool isInSteps;
};

}  // namespace

// After the eight inputs that it needs come four biases or none, and then perhaps the dropout mask.
void projectedAttention(const Call& call) {
  const Heads heads(call);
  const size_t extras = call.inputs.size() - 8;
  if (extras % 4 > 1) refuse("it has {} inputs, but must have all four biases or none", call.inputs.size());
  const auto projected = [&](Value x, size_t weight, size_t bias) {
    return heads.times(x, transpose(call.floats(weight, heads.weight())),
                       extras >= 4 ? call.floats(bias, Shape{heads.width()}) : Value());
  };
  const auto given = [&](size_t place, Value result) {
    call.give(place, result);
    return wide(cast(result, call.outputs[place].dtype()));
  };
  for (const size_t place : {2U, 3U, 4U, 5U, 6U, 7U}) require::dtypeIn(kSingleOrHalf, call.outputs[place]);
  const auto head = [&](size_t place, double scale) {
    const Value x = projected(call.floats(place, heads.rows(place)), 3 + place, 8 + place);
    return given(2 + place, heads.split(x * scale, place));
  };
  const Value q = head(0, heads.scale()), k = head(1, 1), v = head(2, 1);
  require::broadcastable(call.input(6), heads.scores());
  const Value weights = given(5, softmax(heads.step(heads.times(q, transpose(k)) + call.floats(6)), 3));
  if (weights.count() % 8 != 0) refuse("there are {} scores, but they must be a multiple of 8", weights.count());
  const Value kept = extras % 4 == 1 ? keptBits(call, call.inputs.size() - 1, heads.scores())
                                     : uniform(seedOf(call), heads.scores(), DType::kF32) < heads.keep;
  call.give(1, packMask(kept));
  const Value context =
      given(7, heads.joined(heads.times(given(6, dropped(heads.step(weights), kept, heads.keep)), v), 0));
  call.give(0, projected(context, 7, 11));
}

// The biases' gradients are given whether bias_grad_mask asks for them or not.
void projectedAttentionGradient(const Call& call) {
  const Heads heads(call);
  // Gives the gradients of a projection's weight and bias, and returns that of x.
  const auto beforeProjection = [&](Value grad, Value x, size_t place) {
    call.give(place, heads.times(transpose(grad), x));
    call.give(7 + place, sum(grad, 0));
    return heads.times(grad, call.floats(3 + place, heads.weight()));
  };
  const auto head = [&](size_t place) { return call.floats(7 + place, heads.apart(place)); };
  const Value ofContext =
      heads.split(beforeProjection(call.floats(13, heads.rows(0)), call.floats(12, heads.rows(0)), 3), 0);
  Value ofWeights = heads.times(ofContext, transpose(head(2)));
  if (heads.keep < 1) ofWeights = dropped(ofWeights, keptBits(call, 14, heads.scores()), heads.keep);
  const Value ofScores = heads.step(softmaxGradient(heads.step(ofWeights), call.floats(10, heads.scores()), 3));
  const std::array ofHeads{heads.times(ofScores, head(1)) * heads.scale(), heads.times(transpose(ofScores), head(0)),
                           heads.times(transpose(call.floats(11, heads.scores())), ofContext)};
  for (size_t place = 0; place < ofHeads.size(); ++place) {
    call.give(4 + place,
              beforeProjection(heads.joined(ofHeads[place], place), call.floats(place, heads.rows(place)), place));
  }
}

}  // namespace foothill::ops::older
