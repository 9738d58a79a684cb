#pragma once

#include "runtime/state/lock.h"
#include "runtime/state/options.h"

// aclInit's count and configuration. Nothing else in the runtime needs them.
namespace foothill::runtime {

void initialise(const char* configPath);
void finalise();
// Returns how many references remain.
uint64_t dropInitReference();

Options& processOptions(const Lock& lock);

}  // namespace foothill::runtime
