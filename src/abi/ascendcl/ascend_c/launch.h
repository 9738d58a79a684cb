#pragma once

#include <acl/acl_rt.h>

#include "abi/ascendcl/ascend_c/binary.h"
#include "base/error.h"

namespace foothill::abi::ascend_c {

[[noreturn]] void refuseToLaunch(const Kernel& kernel);

// The launchers that Ascend C generates drop a launch's status, so the stream's next synchronise fails with it too.
void leaveAsFault(const Error& refusal, aclrtStream stream);

}  // namespace foothill::abi::ascend_c
