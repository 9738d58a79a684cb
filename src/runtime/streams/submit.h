#pragma once

#include <acl/acl_base.h>

#include "runtime/calls/executor.h"

namespace foothill::runtime {

// Runs a launch in the order of `stream`; null is the current context's default stream. Refuses with kStatusRuntime.
void submit(aclrtStream stream, const Launch& launch);

}  // namespace foothill::runtime
