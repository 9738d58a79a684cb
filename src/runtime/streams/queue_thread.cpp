#include "runtime/streams/queue_thread.h"

#include <sched.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "runtime/streams/late_refusals.h"

namespace foothill::runtime {

bool isLargeAndFromQueueThread(const Launch& launch) {
  // A launch on less is over before a worker has started.
  constexpr int64_t kLeastElements = 1 << 18;
  const auto isLarge = [](const Executor::Bound& bound) { return bound.tensor->view().facts.count >= kLeastElements; };
  return std::ranges::any_of(launch.executor->bound(), isLarge) && late::isQueueThread();
}

void calmReleaseThreads() noexcept {
  if (!late::isQueueThread()) return;
  try {
    for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task")) {
      std::string name;
      std::ifstream(thread.path() / "comm") >> name;
      const pid_t id = std::stoi(thread.path().filename());
      const sched_param none{};
      if (name == "release_thread" && sched_getscheduler(id) == SCHED_OTHER) sched_setscheduler(id, SCHED_BATCH, &none);
    }
  } catch (const std::exception&) {
    return;  // Only speed is lost.
  }
}

}  // namespace foothill::runtime
