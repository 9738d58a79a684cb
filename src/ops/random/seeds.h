#pragma once

#include "math/random.h"
#include "ops/common/definition.h"

namespace foothill::ops {

// Under capture, the seed and most of the offset lie in device memory, so that each replay draws new numbers.
inline Seed seedInMemory(Graph& g, Input seed, Input base, int64_t offset) {
  require::dtypeIn({DType::kI64}, seed, base);
  require::oneElement(seed);
  require::oneElement(base);
  return {reshape(g.load(seed), {}), reshape(g.load(base), {}) + offset};
}

inline void requireProbability(const char* name, double value) {
  if (!(value >= 0 && value <= 1)) refuse("{} is {}, but must be from 0 to 1", name, value);
}

}  // namespace foothill::ops
