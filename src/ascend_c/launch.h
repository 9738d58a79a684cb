#pragma once

#include <acl/acl_rt.h>

#include "ascend_c/binary.h"
#include "ascend_c/lora.h"

namespace foothill::ascend_c {

// Refuses by name a kernel that Foothill has no code of its own for.
const LoraKernel& servedAs(const Kernel& kernel);
void launchKernel(const LoraKernel& kernel, uint32_t blocks, std::span<const std::byte> arguments, aclrtStream stream);

}  // namespace foothill::ascend_c
