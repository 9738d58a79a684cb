#pragma once

#include "triton/ir/ir.h"

namespace foothill::triton {

// A kernel for a chip gives each of its cores a program, and masks off the stores of those that have no rows. This puts
// the work of a program, or of a loop's turn, under a test of those masks, wherever the stores are all that it does.
Module withoutIdleWork(Module module);

// The test that it adds: false only if none of its operands, which are masks, lets a lane through.
inline constexpr const char* kMayStore = "foothill.may_store";

}  // namespace foothill::triton
