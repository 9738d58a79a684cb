#pragma once

#include "triton/emit/program.h"

namespace foothill::triton {

// Writes a line for each element to the standard output, as Triton does.
void print(const service::Print& what, const std::string& prefix, std::span<const int, 3> program,
           const void* elements);

}  // namespace foothill::triton
