#include "math/norms.h"
#include "ops/common/reduction.h"

namespace foothill::ops {
namespace {

constexpr Rules kSoftmax{kAccumulated, {rule::dtypes("self out", kFloats)}};
constexpr Rules kSoftmaxGradient{kAccumulated, {rule::dtypes("@inputs out", kStatisticTypes)}};

void storeSoftmax(Graph& g, Value (*function)(Value, int), Input self, int64_t dim, Output out) {
  require::sameShape(out, self);
  const Value x = self.dtype() == out.dtype() ? g.load(self) : g.loadWide(self);
  g.store(function(x, require::axisOf(self, "dim", dim)), out);
}

struct SoftmaxGradient {
  SoftmaxGradient(Graph& g, Input gradOutput, Input output, int64_t dim, Output out) {
    require::sameShape(output, gradOutput);
    require::sameShape(out, gradOutput);
    axis = require::axisOf(output, "dim", dim);
    grad = g.loadWide(gradOutput);
    y = g.load(output, grad.dtype());
  }

  int axis;
  Value grad;
  Value y;
};

}  // namespace

extern constexpr Rules aclnnSoftmaxRules = kSoftmax;
void aclnnSoftmax(Graph& g, Input self, int64_t dim, Output out) { storeSoftmax(g, softmax, self, dim, out); }

extern constexpr Rules aclnnLogSoftmaxRules = kSoftmax;
void aclnnLogSoftmax(Graph& g, Input self, int64_t dim, Output out) { storeSoftmax(g, logSoftmax, self, dim, out); }

extern constexpr Rules aclnnSoftmaxBackwardRules = kSoftmaxGradient;
void aclnnSoftmaxBackward(Graph& g, Input gradOutput, Input output, int64_t dim, Output out) {
  const auto [axis, grad, y] = SoftmaxGradient(g, gradOutput, output, dim, out);
  g.store(y * (grad - sum(grad * y, axis)), out);
}

extern constexpr Rules aclnnLogSoftmaxBackwardRules = kSoftmaxGradient;
void aclnnLogSoftmaxBackward(Graph& g, Input gradOutput, Input output, int64_t dim, Output out) {
  const auto [axis, grad, y] = SoftmaxGradient(g, gradOutput, output, dim, out);
  g.store(grad - exp(y) * sum(grad, axis), out);
}

}  // namespace foothill::ops
