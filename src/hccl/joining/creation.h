#pragma once

#include <future>

#include "hccl/joining/communicator.h"

// The ways in which ranks find each other. Each goes on in the background, so that one thread can start several.
namespace foothill::hccl {

struct Joining {
  // Waits for the other ranks.
  std::shared_ptr<Communicator> get() const;

  Call call;
  int rank;
  std::shared_future<std::shared_ptr<Communicator>> result;
};

Joining joinByInvitation(const Invitation& invitation, const Communicator::Options& options);
// The size comes from the table.
Joining joinByRankTable(const char* path, Communicator::Options options);
// `members` are ranks of `parent`, in their new order. `id` tells apart communicators of the same members.
Joining joinWithin(const std::shared_ptr<Communicator>& parent, const std::vector<int>& members, uint64_t id,
                   const Communicator::Options& options);

}  // namespace foothill::hccl
