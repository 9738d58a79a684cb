#pragma once

#include "hccl/call.h"
#include "hccl/joining/membership.h"

namespace foothill::hccl {

// On chips each rank of a communicator needs a device of its own. So two on one device are a mistake for the observer,
// and under a chip's profile a refusal. All ranks call this; `machine` tells theirs apart.
void compareDevices(Membership& membership, const Call& call, const std::string& machine, int32_t device);

}  // namespace foothill::hccl
