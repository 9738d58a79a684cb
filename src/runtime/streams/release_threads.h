#pragma once

#include "runtime/state/this_thread.h"

namespace foothill::runtime {

// Each of torch_npu's queues has a thread that wakes some 12,000 times a second. As a batch thread it keeps its share
// of the time, but interrupts no kernel. This does nothing unless the caller is a queue's own thread.
void calmReleaseThreads() noexcept;

// Those threads start just after the queue's own, so this waits some launches.
inline void countLaunch() {
  if (++thisThread.launches == 32) calmReleaseThreads();
}

}  // namespace foothill::runtime
