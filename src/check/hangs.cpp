#include "check/hangs.h"

#include <filesystem>

#include "base/own_threads.h"
#include "check/report.h"

namespace foothill::check {
namespace {

constexpr std::chrono::milliseconds kHangPatience{1000};

bool isOnlyProgramThread() {
  std::error_code unreadable;
  const auto threads = std::distance(std::filesystem::directory_iterator("/proc/self/task", unreadable), {});
  return !unreadable && threads - ownThreadCount() == 1;
}

}  // namespace

void checkForHang(runtime::Lock& lock, Timeline& timeline, const runtime::Mark& mark) {
  const auto isClear = [&] { return timeline.obstacleTo(mark) == nullptr; };
  while (!lock.waitUntil(isClear, runtime::Clock::now() + kHangPatience)) {
    const Timeline::Step& wait = *timeline.obstacleTo(mark);
    const Site site = here(runtime::inquiry::currentCall());
    const std::string text =
        format("stream {} waits for a record of an event or a notify that has not come", wait.stream.value_or(0));
    if (timeline.hasPendingCallback() || !isOnlyProgramThread()) {
      return warn(Warning::kNotRecordedYet, site, text + "; this hangs unless another thread makes one");
    }
    if (!report(MistakeKind::kNeverRecorded, site, text + ", and no other thread is left to make one",
                {{"the wait is from", wait.site}})) {
      return;
    }
    runtime::inquiry::giveUpOn(lock, *wait.awaits);
  }
}

}  // namespace foothill::check
