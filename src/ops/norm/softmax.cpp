#include "math/norms.h"
#include "ops/common/reduction.h"

namespace foothill::ops {
namespace {

void storeSoftmax(Graph& g, Value (*function)(Value, int), Input self, int64_t dim, Output out) {
  require::dtypeIn(kFloats, self, out);
  require::sameShape(out, self);
  const Value x = self.dtype() == out.dtype() ? g.load(self) : g.loadWide(self);
  g.store(function(x, require::axisOf(self, "dim", dim)), out);
}

struct SoftmaxGradient {
  SoftmaxGradient(Graph& g, Input gradOutput, Input output, int64_t dim, Output out) {
    require::dtypeIn(kStatisticTypes[g.chip()], gradOutput, output, out);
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

void aclnnSoftmax(Graph& g, Input self, int64_t dim, Output out) { storeSoftmax(g, softmax, self, dim, out); }

void aclnnLogSoftmax(Graph& g, Input self, int64_t dim, Output out) { storeSoftmax(g, logSoftmax, self, dim, out); }

void aclnnSoftmaxBackward(Graph& g, Input gradOutput, Input output, int64_t dim, Output out) {
  const auto [axis, grad, y] = SoftmaxGradient(g, gradOutput, output, dim, out);
  g.store(y * (grad - sum(grad * y, axis)), out);
}

void aclnnLogSoftmaxBackward(Graph& g, Input gradOutput, Input output, int64_t dim, Output out) {
  const auto [axis, grad, y] = SoftmaxGradient(g, gradOutput, output, dim, out);
  g.store(grad - exp(y) * sum(grad, axis), out);
}

}  // namespace foothill::ops
