#pragma once

#include <hccl/hccl_types.h>

#include "hccl/joining/socket.h"

namespace foothill::hccl {

inline constexpr int kMaxRanks = 256;

// All that a rank needs in order to get in at a door: a hub's, or another rank's.
struct Invitation {
  Endpoint door;
  std::string token;
  bool hubMayBeLate = false;  // it comes from a rank table, so nothing says that the hub exists yet
};

std::string toText(const Invitation& invitation);
Invitation invitationIn(const std::string& text);
HcclRootInfo toRootInfo(const Invitation& invitation);
Invitation fromRootInfo(const HcclRootInfo& rootInfo);

// 128 bits from the system's generator, in hexadecimal.
std::string randomToken();
// Differs between any two processes, on whatever hosts.
std::string processIdentity();

}  // namespace foothill::hccl
