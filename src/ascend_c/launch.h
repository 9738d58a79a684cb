#pragma once

#include <acl/acl_rt.h>

#include "ascend_c/binary.h"
#include "ascend_c/lora.h"
#include "base/error.h"

namespace foothill::ascend_c {

// Refuses by name a kernel that Foothill has no code of its own for.
const LoraKernel& servedAs(const Kernel& kernel);
void launchKernel(const LoraKernel& kernel, uint32_t blocks, std::span<const std::byte> arguments, aclrtStream stream);

// The launchers that Ascend C generates drop a launch's status, so the stream's next synchronise fails with it too.
void leaveAsFault(const Error& refusal, aclrtStream stream);

}  // namespace foothill::ascend_c
