#include "runtime/streams/release_threads.h"

#include <sched.h>

#include <filesystem>
#include <fstream>

#include "runtime/streams/late_refusals.h"

namespace foothill::runtime {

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
