#pragma once

#include "hccl/joining/invitation.h"

namespace foothill::hccl {

// Starts the thread at which the ranks of one communicator meet. It listens until all have joined, and then passes on
// news of failures and departures until all have left. Fills in the port if that is 0. If no rank joins,
// it ends after HCCL_CONNECT_TIMEOUT, or when its Vacancy is withdrawn.
Invitation openHub(Invitation invitation);

// The same on a free port of this host, with a new token.
Invitation openHub();

}  // namespace foothill::hccl
