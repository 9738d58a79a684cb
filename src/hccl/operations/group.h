#pragma once

#include "hccl/operations/transfers.h"

// What lies between HcclGroupStart and HcclGroupEnd on this thread is put off until the group ends. Outside a group,
// each of these acts at once.
namespace foothill::hccl {

void startGroup();
void endGroup();

void submit(Submission collective);
// A group's transfers on one communicator and stream become one batch, which follows its collectives.
void submit(const Target& target, const Call& call, std::vector<Transfer> transfers);
// The wait for a communicator that is being made.
void conclude(std::function<void()> wait);

}  // namespace foothill::hccl
