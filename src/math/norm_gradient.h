#pragma once

#include "ir/graph.h"

namespace foothill {

// Of weight * unit, where unit = (x - mean) * scale has a mean square of 1 over each set of x. All values have rank 4:
// the first two axes count the sets, and a set has parts, which are lines. The statistics and the weight have the
// widened dtype of x.
struct NormalisedSets {
  Value x;
  Value scale;
  Value mean;    // absent if x was not centred
  Value weight;  // may be absent
};

// Whether the weight differs from column to column, or from part to part and perhaps from set to set.
enum class WeightsBy { kColumns, kParts };

struct NormGradients {
  Value ofInput;
  // The sums of grad * unit and of grad, over each column or each line.
  Value ofWeight;
  Value ofBias;
};

// `grad` has the shape of x. `ofInput` has the dtype `result`.
NormGradients normGradients(Value grad, const NormalisedSets& sets, WeightsBy weights, DType result);
// For centred sets of x + addend, with a weight for each column. `more`, which may be absent, is added to `ofInput`.
NormGradients sumNormGradients(Value grad, const NormalisedSets& sets, Value addend, Value more, DType result);

}  // namespace foothill
