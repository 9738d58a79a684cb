#pragma once

#include "hccl/mesh.h"
#include "runtime/state/observer.h"

namespace foothill::hccl {

// One of the program's calls.
struct Call {
  // The call that this thread is in. `arguments` are those that concern other ranks.
  static Call current(const std::string& arguments);

  // Whether an observer wants to hear what becomes of it.
  bool isObserved() const { return origin.site != nullptr; }

  const char* name;
  std::string text;  // as in "HcclBroadcast(count 8, FP32, root 0)"
  runtime::Origin origin = {};
};

// Checking mode says where a rank is once it has waited this long, since a late rank cannot be told from an absent one.
inline constexpr Duration kLongWait = std::chrono::seconds(10);
void warnOfLongWait(const Call& call, int rank);

}  // namespace foothill::hccl
