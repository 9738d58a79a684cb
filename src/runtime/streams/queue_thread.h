#pragma once

#include <atomic>

#include "runtime/calls/executor.h"
#include "runtime/state/this_thread.h"

// torch_npu's threads count on a chip to do the work, and poll in ways that take the cores from it here.
namespace foothill::runtime {

// Event.synchronize spins until the queue thread has passed the record on. So once a program has waited for an event,
// that thread leaves large launches to their stream's worker.
inline constinit std::atomic<bool> programWaitsForEvents = false;

bool isLargeAndFromQueueThread(const Launch& launch);

inline bool isHandedOver(const Launch& launch) {
  return programWaitsForEvents.load(std::memory_order_relaxed) && isLargeAndFromQueueThread(launch);
}

// Each queue has a thread that wakes some 12,000 times a second. As a batch thread it keeps its share of the time, but
// interrupts no kernel.
void calmReleaseThreads() noexcept;

// Those threads start just after the queue's own, so this waits some launches.
inline void countLaunch() {
  if (++thisThread.launches == 32) calmReleaseThreads();
}

}  // namespace foothill::runtime
