#pragma once

#include <acl/acl_base.h>

#include "runtime/calls/executor.h"

// Operators that name a communicator.
namespace foothill::abi {

// The ranks of the group that the parameter `name` gives. The definition's collectives go to `made`.
Ranks ranksOf(const char* name, const char* group, std::vector<Collective>& made);

// For a launch that has collectives: hands each stage and each collective to the stream, in turn.
void submitInStages(aclrtStream stream, runtime::Launch launch);

// By rank, and empty where there is none.
std::vector<DeviceBytes> windowsOf(const std::string& group);

}  // namespace foothill::abi
