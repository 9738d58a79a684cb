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

void storeSoftmaxGradient(Graph& g, Input gradOutput, Input output, int64_t dim, bool logarithm, Output out) {
  require::sameShape(output, gradOutput);
  require::sameShape(out, gradOutput);
  const bool alike = gradOutput.dtype() == out.dtype() && output.dtype() == out.dtype();
  const Value grad = alike ? g.load(gradOutput) : g.loadWide(gradOutput);
  g.store(softmaxGradient(grad, g.load(output, grad.dtype()), require::axisOf(output, "dim", dim), logarithm), out);
}

}  // namespace

extern constexpr Rules aclnnSoftmaxRules = kSoftmax;
void aclnnSoftmax(Graph& g, Input self, int64_t dim, Output out) { storeSoftmax(g, softmax, self, dim, out); }

extern constexpr Rules aclnnLogSoftmaxRules = kSoftmax;
void aclnnLogSoftmax(Graph& g, Input self, int64_t dim, Output out) { storeSoftmax(g, logSoftmax, self, dim, out); }

extern constexpr Rules aclnnSoftmaxBackwardRules = kSoftmaxGradient;
void aclnnSoftmaxBackward(Graph& g, Input gradOutput, Input output, int64_t dim, Output out) {
  storeSoftmaxGradient(g, gradOutput, output, dim, false, out);
}

extern constexpr Rules aclnnLogSoftmaxBackwardRules = kSoftmaxGradient;
void aclnnLogSoftmaxBackward(Graph& g, Input gradOutput, Input output, int64_t dim, Output out) {
  storeSoftmaxGradient(g, gradOutput, output, dim, true, out);
}

}  // namespace foothill::ops
