#pragma once

#include "ops/common/definition.h"

// The scales, offsets and biases of a product of matrices, read in place. Each gives nothing for an absent term.
namespace foothill::ops {

// One element, or one for each column as [columns] or [1, columns].
Value loadForColumns(Graph& g, Input term, int64_t columns);
// As [rows, 1] or [1, 1].
Value loadForRows(Graph& g, Input term, int64_t rows);
// As [groups, columns], where either may be 1.
Value loadForGroups(Graph& g, Input term, int64_t groups, int64_t columns);

// A list of the host's, which is not empty, as I64 of rank 1.
Value wholeNumbers(Graph& g, std::span<const int64_t> numbers);

}  // namespace foothill::ops
