#pragma once

#include "math/random.h"
#include "ops/common/definition.h"

namespace foothill::ops {

inline constexpr Rule kSeedTensors = rule::dtypes("seedTensor offsetTensor", DTypeSet{DType::kI64});
inline constexpr Rule kAlignedOffset = rule::multipleOf("offset", 4);
inline constexpr DTypeSet kFillable = kCore - kComplex;

// Under capture, the seed and most of the offset lie in device memory, so that each replay draws new numbers.
inline Seed seedInMemory(Graph& g, Input seed, Input base, int64_t offset) {
  require::oneElement(seed);
  require::oneElement(base);
  return {reshape(g.load(seed), {}), reshape(g.load(base), {}) + offset};
}

}  // namespace foothill::ops
