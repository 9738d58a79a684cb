#include "math/norm_gradient.h"

#include <algorithm>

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

NormGradients sumNormGradients(Value grad, const NormalisedSets& sets, Value addend, Value more, DType result) {
  const Value x = sets.x;
  const auto formula = [&] {
    const NormalisedSets ofSum{wide(x) + wide(addend), sets.scale, sets.mean, sets.weight};
    const NormGradients found = normGradients(grad, ofSum, WeightsBy::kColumns, ofSum.x.dtype());
    return std::array{cast(more ? found.ofInput + wide(more) : found.ofInput, result), found.ofWeight, found.ofBias};
  };
  const auto fits = [&](Value each) { return !each || each.dtype() == result; };
  const Shape sums{1, 1, 1, x.extent(3)};
  const auto [ofInput, ofWeight, ofBias] =
      std::ranges::all_of(std::array{grad, x, addend, more}, fits) && kSingleOrHalf.contains(result) && x.count() > 0 &&
              x.extent(3) > 1
          ? composite<3>(FOOTHILL_OP_SUM_NORM_GRADIENT, {grad, x, sets.scale, sets.weight, sets.mean, addend, more},
                         {{result, x.shape()}, {DType::kF32, sums}, {DType::kF32, sums}}, {}, formula)
          : formula();
  return {ofInput, ofWeight, ofBias};
}

}  // namespace foothill
