#pragma once

#include "math/pointwise.h"
#include "math/random.h"
#include "ops/older/call.h"

namespace foothill::ops::older {

// From the attributes seed and seed2, and the number of the draw.
Seed seedOf(const Call& call);
// An attribute from 0 to 1.
float keepProbability(const Call& call, const char* name);
// BOOL, from an input that has a bit for each element of `shape`, and perhaps more.
Value keptBits(const Call& call, size_t place, Dims shape);
inline Value dropped(Value x, Value kept, const Term& probability) { return where(kept, x / probability, 0); }
// That of softmax's input, from its output y.
Value softmaxGradient(Value grad, Value y, int axis);

}  // namespace foothill::ops::older
