#pragma once

#include "runtime/state/task.h"

namespace foothill::runtime {

// The errand of a launch that has one. `done` holds once it has succeeded. Call it without the lock.
Task errandOf(const Launch& launch, const std::shared_ptr<Decision>& done);
// After which one that still waits is a fault; 0 for never.
void setErrandTimeout(uint32_t seconds);

}  // namespace foothill::runtime
