#include "math/norm_gradient.h"

#include "ir/layout.h"
#include "math/norms.h"
#include "math/pointwise.h"

namespace foothill {

NormGradients normGradients(Value grad, const NormalisedSets& sets, WeightsBy weights, DType result) {
  const Value x = sets.x, scale = sets.scale, centre = sets.mean, weight = sets.weight;
  const DType dtype = scale.dtype();
  const Axes summed = weights == WeightsBy::kColumns ? Axes::all(3) : Axes::only(3), ofSet = Axes::range(2, 4);
  const auto formula = [&] {
    // Each use has values of its own, which join its loop and need no memory.
    const auto given = [&] { return cast(grad, dtype); };
    const auto weighted = [&] { return affine(given(), weight, {}); };
    const auto unit = [&] { return (centre ? cast(x, dtype) - centre : cast(x, dtype)) * scale; };
    const Value ofWeight = sum(given() * unit(), summed);
    Value ofBias, level, slope;
    if (weights == WeightsBy::kColumns || x.count() == 0) {
      ofBias = sum(given(), summed);
      level = moments(weighted(), ofSet).mean;
      slope = mean(weighted() * unit(), ofSet);
    } else {
      // The sums of the lines serve twice.
      const Value means = moments(given(), summed).mean;
      ofBias = cast(means * x.extent(3), dtype);
      level = moments(affine(cast(means, dtype), weight, {}), ofSet).mean;
      slope = mean(affine(ofWeight, weight, {}), ofSet) / x.extent(3);
    }
    const Value along = affine(unit(), settled(slope, dtype), centre ? settled(level, dtype) : Value());
    return std::array{cast((weighted() - along) * scale, result), ofWeight, ofBias};
  };
  const auto byNode = [&] {
    const DType shared = x.dtype() == grad.dtype() && x.dtype() == result ? result : dtype;
    const Shape sums = reduced(x.shape(), summed, true);
    const Value factors = weight ? weight : full(*x.graph, sums, 1, dtype);
    auto all = composite<3>(FOOTHILL_OP_NORM_GRADIENT, {cast(grad, shared), cast(x, shared), scale, factors, centre},
                            {{shared, x.shape()}, {dtype, sums}, {dtype, sums}}, {}, formula);
    all[0] = cast(all[0], result);
    return all;
  };
  const auto [ofInput, ofWeight, ofBias] =
      dtype == DType::kF32 && x.count() > 0 && x.extent(3) > 1 ? byNode() : formula();
  return {ofInput, ofWeight, ofBias};
}

}  // namespace foothill
