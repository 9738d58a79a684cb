#include "base/recent_errors.h"

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstring>

#include "base/fork.h"

namespace foothill {
namespace {

// Fixed in size, so that a program which never reads it stays flat, and trivially destructible, so that it works
// during exit.
class ErrorHistory {
 public:
  static constexpr size_t kCapacity = 4096;

  void prepend(std::string_view line) {
    const size_t added = line.size() + (length_ > 0 ? 1 : 0);
    size_t kept = length_;
    if (added + kept >= kCapacity) {
      const size_t lastBreak = std::string_view(text_, kCapacity - added).rfind('\n');
      kept = lastBreak == std::string_view::npos ? 0 : lastBreak;
    }
    std::memmove(text_ + added, text_, kept);
    std::memcpy(text_, line.data(), line.size());
    text_[line.size()] = '\n';
    length_ = kept > 0 ? added + kept : line.size();
  }

  const char* moveTo(char* result) {
    if (length_ == 0) return nullptr;
    std::memcpy(result, text_, length_);
    result[length_] = '\0';
    length_ = 0;
    return result;
  }

 private:
  size_t length_ = 0;
  char text_[kCapacity] = {};
};

thread_local ErrorHistory threadHistory;
thread_local char takenErrors[ErrorHistory::kCapacity];

std::atomic<bool> historyIsShared{false};
ErrorHistory sharedHistory;

}  // namespace

void recordFailure(const char* call, std::string_view message, LogLevel level) noexcept {
  char buffer[ErrorHistory::kCapacity / 2];
  const int wanted =
      std::snprintf(buffer, sizeof buffer, "%s: %.*s", call, static_cast<int>(message.size()), message.data());
  const std::string_view line(buffer, std::min(static_cast<size_t>(wanted), sizeof buffer - 1));
  writeLog(level, line);
  if (historyIsShared) {
    const PartLock lock(Part::kRecentErrors);
    sharedHistory.prepend(line);
  } else {
    threadHistory.prepend(line);
  }
}

const char* takeRecentErrors() noexcept {
  if (!historyIsShared) return threadHistory.moveTo(takenErrors);
  const PartLock lock(Part::kRecentErrors);
  return sharedHistory.moveTo(takenErrors);
}

void shareRecentErrors(bool shared) noexcept { historyIsShared = shared; }

}  // namespace foothill
