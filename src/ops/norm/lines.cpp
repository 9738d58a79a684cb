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
                   OptionalOutput dgamma, OptionalOutput dbeta) {
  Graph& g = *x.graph;
  const Axes outer = Axes::all(x.rank() - axisCount);
  const Axes inner = Axes::all(x.rank()) - outer;
  const Shape statistics = reduced(x.shape(), inner, true);
  const Value grad = g.load(dy, x.dtype());
  const Value scale = loadShaped(g, rstd, statistics, x.dtype());
  const Value unit = (mean ? x - loadShaped(g, mean, statistics, x.dtype()) : x) * scale;
  const Value weight = loadShaped(g, gamma, reduced(x.shape(), outer, true), x.dtype());
  storeShaped(sum(grad * unit, outer), dgamma);
  storeShaped(sum(grad, outer), dbeta);
  return normalisationGradient(affine(grad, weight, {}), unit, scale, inner, static_cast<bool>(mean));
}

}  // namespace foothill::ops
