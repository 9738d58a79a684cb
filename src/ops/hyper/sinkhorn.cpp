// Matrices whose rows and columns each sum to 1. Step 0 is a softmax, and each later one divides by sums.
#include <vector>

#include "math/norms.h"
#include "ops/hyper/saved_steps.h"
#include "ops/hyper/token_axes.h"

namespace foothill::ops {
namespace {

constexpr int64_t kMostIterations = 100;
constexpr Rules kBalancing{kAccumulated,
                           {rule::dtypes("@inputs @outputs", {DType::kF32}), rule::ranks("x gradOutput", 3, 4),
                            rule::notEmpty("x gradOutput"), rule::extent("x gradOutput", -2, 1, SavedSteps::kLine),
                            streamsOnA950("x gradOutput"), rule::range("numIters", 1, kMostIterations)},
                           k910B};

// Of [tokens, n, n].
int summedAxis(int64_t step) { return step % 2 == 0 ? 2 : 1; }

}  // namespace

extern constexpr Rules aclnnMhcSinkhornRules = kBalancing;
void aclnnMhcSinkhorn(Graph& g, Input x, float eps, int64_t numIters, Output output, OptionalOutput normOut,
                      OptionalOutput sumOut) {
  const TokenAxes tokens(g, x);
  const int64_t n = x.shape()[x.rank() - 2];
  Value balanced = softmax(tokens.load(x, {n, n}), 2);
  std::vector<Value> matrices{balanced};
  std::vector<Value> sums{full(g, Shape{tokens.count(), n}, 1, DType::kF32)};
  balanced = balanced + eps;
  for (int64_t step = 1; step < 2 * numIters; ++step) {
    const Value divisors = sum(balanced, summedAxis(step)) + eps;
    balanced = balanced / divisors;
    matrices.push_back(balanced);
    sums.push_back(flatten(divisors, 1));
  }
  tokens.store(balanced, output, {n, n});

  const SavedSteps saved(g, 2 * numIters, tokens.count(), n);
  if (normOut) {
    require::shapeIs(normOut, Shape{saved.matrixCount()});
    g.store(saved.packMatrices(concat(matrices, 0)), normOut);
  }
  if (sumOut) {
    require::shapeIs(sumOut, Shape{saved.sumCount()});
    g.store(saved.packSums(concat(sums, 0)), sumOut);
  }
}

extern constexpr Rules aclnnMhcSinkhornBackwardRules = kBalancing;
void aclnnMhcSinkhornBackward(Graph& g, Input gradOutput, Input normOut, Input sumOut, Output out) {
  const TokenAxes tokens(g, gradOutput);
  const int64_t n = gradOutput.shape()[gradOutput.rank() - 2];
  Value grad = tokens.load(gradOutput, {n, n});
  const int64_t iterations = sumOut.count() / tokens.count() / (2 * SavedSteps::kLine);
  require::within("the number of iterations in sumOut", iterations, 1, kMostIterations);
  const SavedSteps saved(g, 2 * iterations, tokens.count(), n);
  require::shapeIs(sumOut, Shape{saved.sumCount()});
  require::shapeIs(normOut, Shape{saved.matrixCount()});

  const Value matrices = saved.unpackMatrices(g.load(normOut));
  const Value sums = saved.unpackSums(g.load(sumOut));
  for (int64_t step = 2 * iterations - 1; step >= 0; --step) {
    const Value result = pick(matrices, 0, step);
    grad = grad - sum(grad * result, summedAxis(step));
    grad = step == 0 ? grad * result : grad / unsqueeze(pick(sums, 0, step), summedAxis(step));
  }
  tokens.store(grad, out, {n, n});
}

}  // namespace foothill::ops
