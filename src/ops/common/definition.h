#pragma once

// What most operators' definitions need. Those that reduce, multiply or index add that header of src/math.
#include "ir/layout.h"           // IWYU pragma: export
#include "math/pointwise.h"      // IWYU pragma: export
#include "ops/common/require.h"  // IWYU pragma: export
