#pragma once

#include "ir/graph.h"

namespace foothill {

// Where a value goes among those that equal it.
enum class AmongEquals { kFirst, kLast };

// For each of `values`, how many elements of `sorted` come before it, as I64. NaN is greatest. The lines lie along the
// last axis, and the two share their dtype and their other axes. All values are bisected at once.
Value placesAmong(Value sorted, Value values, AmongEquals side);

}  // namespace foothill
