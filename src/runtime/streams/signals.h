#pragma once

#include <acl/acl_rt.h>

#include "runtime/state/task.h"

// The ways besides events in which one stream holds up another: notifies, and words of device memory.
namespace foothill::runtime {

aclrtNotify createNotify();
void destroyNotify(aclrtNotify notify);
void recordNotify(aclrtNotify notify, aclrtStream stream);
// A timeout of 0 is none.
void waitAndResetNotify(aclrtNotify notify, aclrtStream stream, uint32_t seconds);

void writeValue(const WordWrite& write, aclrtStream stream);
void waitForValue(const WordCondition& condition, aclrtStream stream);

}  // namespace foothill::runtime
