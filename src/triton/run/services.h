#pragma once

#include "triton/run/functions.h"

namespace foothill::triton {

// Empty for a site that is no computation.
Routine routineOf(const Service& service);

// Writes a line for each element to the standard output, as Triton does.
void print(const service::Print& what, const std::string& prefix, std::span<const int, 3> program,
           const void* elements);

}  // namespace foothill::triton
