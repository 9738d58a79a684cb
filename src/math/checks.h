#pragma once

#include "ir/graph.h"

namespace foothill {

// `x`, once every element of the BOOL `holds` has been found true. A false one is a fault, as a bad index is, so
// nothing that depends on the result is written.
Value checked(Value x, Value holds, FoothillRequirement requirement);

}  // namespace foothill
