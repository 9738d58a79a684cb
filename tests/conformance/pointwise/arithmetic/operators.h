// What the tests of this folder share.
#pragma once

#include <algorithm>

#include "tests/support/harness.h"

namespace foothill::test::elementwise {

inline const DTypes kAll = numericExcept({});
inline const DTypes kCore = numericExcept({kU16, kU32, kU64});
inline const DTypes kReal = numericExcept({kC64, kC128});
inline const DTypes kInexact{kF16, kBF16, kF32, kF64, kC64, kC128};

// A sample repeated past the widest vector, so that whole vectors and a tail both run.
inline HostTensor longRow(aclDataType dtype, const std::vector<Number>& sample) {
  return tensorOf(dtype, sample).repeated(67 / sample.size() + 1);
}

}  // namespace foothill::test::elementwise
