#pragma once

// What most operators' definitions need. Those that reduce, multiply or index add that header of src/graph.
#include "graph/layout.h"     // IWYU pragma: export
#include "graph/pointwise.h"  // IWYU pragma: export
#include "ops/require.h"      // IWYU pragma: export
