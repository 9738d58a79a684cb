#include "ops/norm/lines.h"

namespace foothill::ops {

int trailingAxisCount(Input input, const char* name, Dims shape) {
  const int first = input.rank() - shape.size();
  if (shape.size() == 0 || first < 0 || input.shape().part(first, input.rank()) != shape) {
    refuse("{} gives the shape {}, but must give that of the last axes of {}, {}", name, shape, input.name(),
           input.shape());
  }
  return shape.size();
}

int rmsAxisCount(Input x, Input gamma) {
  Dims shape = gamma.shape();
  while (shape.size() > 1 && shape[0] == 1) shape = shape.part(1, shape.size());
  return trailingAxisCount(x, gamma.name(), shape);
}

Value loadFactors(Graph& g, OptionalInput factors, Dims shape) {
  if (!factors) return {};
  require::shapeIs(factors, shape);
  return g.load(factors);
}

Value loadSum(Graph& g, Input x1, Input x2) {
  require::sameShape(x2, x1);
  return g.loadWide(x1) + g.loadWide(x2);
}

Value lineGradient(Input dy, Value x, int axisCount, OptionalInput mean, Input rstd, OptionalInput gamma,
                   OptionalOutput dgamma, OptionalOutput dbeta, const Residual& residual) {
  Graph& g = *x.graph;
  const int first = x.rank() - axisCount;
  const int64_t lines = elementCount(x.shape().part(0, first)), length = elementCount(x.shape().part(first, x.rank()));
  const Shape shape{1, lines, 1, length}, statistics{1, lines, 1, 1};
  const DType dtype = widened(x.dtype());
  const NormalisedSets sets{reshape(x, shape), loadShaped(g, rstd, statistics, dtype),
                            loadShaped(g, mean, statistics, dtype),
                            loadShaped(g, gamma, Shape{1, 1, 1, length}, dtype)};
  const Value grad = reshape(g.load(dy), shape);
  const auto [addend, more, result] = residual;
  const NormGradients found =
      addend ? sumNormGradients(grad, sets, reshape(addend, shape), more ? reshape(more, shape) : more, result)
             : normGradients(grad, sets, WeightsBy::kColumns, x.dtype());
  storeShaped(found.ofWeight, dgamma);
  storeShaped(found.ofBias, dbeta);
  return reshape(found.ofInput, x.shape());
}

}  // namespace foothill::ops
