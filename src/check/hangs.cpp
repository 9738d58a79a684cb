#include "check/hangs.h"

#include <filesystem>

#include "check/report.h"
#include "runtime/stream.h"
#include "runtime/this_thread.h"

namespace foothill::check {
namespace {

constexpr std::chrono::milliseconds kHangPatience{1000};

bool isOnlyProgramThread(const runtime::Lock& lock) {
  std::error_code unreadable;
  auto others = std::distance(std::filesystem::directory_iterator("/proc/self/task", unreadable), {}) - 1;
  runtime::streams.forEachOpen([&](const runtime::StreamRef& stream) { others -= stream->hasWorker(lock) ? 1 : 0; });
  return !unreadable && others == 0;
}

}  // namespace

void checkForHang(runtime::Lock& lock, Timeline& timeline, const runtime::Mark& mark) {
  const auto isClear = [&] { return timeline.obstacleTo(mark) == nullptr; };
  while (!lock.waitUntil(isClear, runtime::Clock::now() + kHangPatience)) {
    const Timeline::Step& wait = *timeline.obstacleTo(mark);
    const Site site = here(runtime::thisThread.call);
    const std::string text =
        format("stream {} waits for a record of an event that has not come", wait.stream.value_or(0));
    if (timeline.hasPendingCallback() || !isOnlyProgramThread(lock)) {
      return warn("event not recorded yet", site, text + "; this hangs unless another thread makes one");
    }
    report(MistakeKind::kNeverRecorded, site, text + ", and no other thread is left to make one",
           {{"the wait is from", wait.site}});
    wait.awaits->reached = true;
    lock.announce();
  }
}

}  // namespace foothill::check
