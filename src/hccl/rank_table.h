#pragma once

#include "hccl/invitation.h"

namespace foothill::hccl {

struct RankTable {
  int size;
  Invitation invitation;  // to the hub that rank 0 opens
};

// Reads any of the vendor's layouts (server_list, group_list or rank_list), as `rank` needs it.
RankTable readRankTable(const char* path, uint32_t rank);

}  // namespace foothill::hccl
