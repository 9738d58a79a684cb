#pragma once

#include <cstdint>

// Updates of rows of floats in place.
namespace foothill::kernels::cpu {

// row += factor * other
void addScaled(float* row, const float* other, float factor, int64_t count);

// One token of the node DeltaRule, for some rows of one head's state.
struct DeltaToken {
  const float* query;  // these three have an element for each column
  const float* key;
  const float* decay;
  const float* value;  // these two have one for each row
  float* out;
  float beta;
};
void applyDeltaRule(float* state, int64_t rows, int64_t columns, const DeltaToken& token);

}  // namespace foothill::kernels::cpu
