#pragma once

#include "ops/operand.h"

// Operators that replace one range of an axis in each batch, as a KV cache needs.
namespace foothill::ops {

void inplaceQuantScatterV2(Graph& g, Output selfRef, Input indices, Input updates, Input quantScales,
                           Input quantZeroPoints, int64_t axis, int64_t quantAxis, int64_t reduction,
                           const char* roundMode);
void inplaceQuantScatter(Graph& g, Output selfRef, Input indices, Input updates, Input quantScales,
                         Input quantZeroPoints, int64_t axis, int64_t quantAxis, int64_t reduction);
void inplaceScatterUpdate(Graph& g, Output data, Input indices, Input updates, int64_t axis);

}  // namespace foothill::ops
