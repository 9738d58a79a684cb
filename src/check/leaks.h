#pragma once

#include "check/allocations.h"
#include "check/handles.h"

namespace foothill::check {

// Warns of the memory, descriptors and executors that are still live, and of faults that nobody collected.
void warnOfLeaks(const runtime::Lock& lock, const Allocations& allocations, const Handles& handles);

}  // namespace foothill::check
