#include "runtime/calls/executor.h"

namespace foothill::runtime {

Addresses Executor::addresses(FoothillAddress workspace) const {
  const Graph& built = planned_->graph();
  const int count = built.data().argumentCount;
  Addresses all(count);
  FoothillAddress* const next = all.data();
  for (int argument = 0; argument < count; ++argument) {
    const auto [slot, byteOffset] = built.binding(argument);
    const FoothillAddress base = slot < 0 ? planned_->addressIn(workspace, slot) : bound_[slot].tensor->address();
    next[argument] = base == 0 ? 0 : base + static_cast<uint64_t>(byteOffset);
  }
  return all;
}

}  // namespace foothill::runtime
