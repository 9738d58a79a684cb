#pragma once

#include "hccl/joining/membership.h"

namespace foothill::hccl {

// Connects the ranks, which have all arrived at the hub, to one another. This one listens on `host` meanwhile. The
// engine is given only connections whose other end has shown a token that went through the hub.
std::unique_ptr<Mesh> connectRanks(Membership& membership, const std::string& host, Duration waitLimit);

}  // namespace foothill::hccl
