#pragma once

#include "runtime/state/task.h"

// What keeps a task that runs later from touching memory that has gone.
namespace foothill::runtime {

// Keeps the memory that the task names from being given back before it runs.
void leaseMemory(const Lock& lock, Task& task);
// As such a task starts. A mapping cannot be leased earlier, since the program may map something else in its place.
// Throws FOOTHILL_FAULT if one is missing.
Leases holdMappings(const Lock& lock, const Task& task);

}  // namespace foothill::runtime
