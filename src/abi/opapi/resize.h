#pragma once

#include <acl/acl_base.h>

#include "runtime/calls/executor.h"

namespace foothill::abi {

// For a launch whose outputs' shapes depend on the data: runs it, waits for it, and sets their descriptors.
void submitAndResize(aclrtStream stream, const runtime::Launch& launch);

}  // namespace foothill::abi
