#include "ir/errand.h"
#include "ops/common/definition.h"

namespace foothill::ops {

extern constexpr Rules aclnnSleepRules{kExact, {rule::length("cycles", 1, 1), rule::range("cycles", 1)}};
void aclnnSleep(Errand& errand, IntArray cycles) {
  // torch_npu's tests count a million cycles to the millisecond.
  errand.attempt = [length = std::chrono::nanoseconds(cycles[0])](const Attempt& attempt) {
    return std::clamp<std::chrono::nanoseconds>(length - attempt.waited(), Errand::kDone, std::chrono::seconds(1));
  };
}

}  // namespace foothill::ops
