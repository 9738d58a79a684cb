#pragma once

#include <hccl/hccl_types.h>

#include "hccl/channel.h"

namespace foothill::hccl {

inline constexpr int kMaxRanks = 256;

// All that a rank needs in order to join a communicator.
struct Invitation {
  Endpoint hub;
  std::string token;
  bool hubMayBeLate = false;  // it comes from a rank table, so nothing says that the hub exists yet
};

HcclRootInfo toRootInfo(const Invitation& invitation);
Invitation fromRootInfo(const HcclRootInfo& rootInfo);

// 128 bits from the system's generator, in hexadecimal.
std::string randomToken();
// Differs between any two processes, on whatever hosts.
std::string processIdentity();

// As in "rank 2" or "ranks 1, 2, 5". A long list is cut short.
std::string nameRanks(const std::vector<int>& ranks);

}  // namespace foothill::hccl
