#pragma once

#include "triton/run/functions.h"

namespace foothill::triton {

// Empty for a site that is no computation.
Routine routineOf(const Service& service);

}  // namespace foothill::triton
