#pragma once

#include "runtime/state/task.h"
#include "triton/run/kernel.h"

namespace foothill::triton {

// Runs every program of a launch, on as many threads as pay. The first crash or failed assertion stops the others,
// and is thrown as a fault.
void runGrid(const LoadedKernel& kernel, const Arguments& arguments, const runtime::KernelTurn& turn);

}  // namespace foothill::triton
