#pragma once

#include "hccl/operations/buffer.h"
#include "hccl/operations/submission.h"

namespace foothill::hccl {

// One send or receive.
struct Transfer {
  Call call;
  int peer;
  bool sends;
  ElementType type;
  Buffer buffer;
};

// Transfers that proceed side by side, under the name of `call`. Those of a rank with itself must pair up among them.
Submission transferAll(const Target& target, const Call& call, std::vector<Transfer> transfers);

}  // namespace foothill::hccl
