#pragma once

#include "hccl/joining/invitation.h"

namespace foothill::hccl {

struct RankTable {
  int size;
  Invitation invitation;  // to the hub that rank 0 opens
  std::string server;     // tells the table's servers apart; empty if it names none
};

// Reads any of the vendor's layouts (server_list, group_list or rank_list), as `rank` needs it.
RankTable readRankTable(const char* path, uint32_t rank);

}  // namespace foothill::hccl
