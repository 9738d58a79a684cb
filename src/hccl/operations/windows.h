#pragma once

#include "hccl/joining/communicator.h"

// The engine needs both ranks for a transfer. So a window is memory that the processes share.
namespace foothill::hccl {

void registerWindow(Communicator& communicator, const Window& own);
// Blocks until each peer has done the same, and then has their windows too.
void shareWindow(Communicator& communicator, const std::vector<int>& peers);
void closeWindows(Communicator& communicator);

}  // namespace foothill::hccl
