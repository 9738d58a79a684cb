#include "base/recent_errors.h"

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstring>

#include "base/fork.h"

namespace foothill {
namespace {

constinit std::atomic<uint64_t> failuresSoFar = 0;

// Fixed in size, so that a program which never reads it stays flat, and trivially destructible, so that it works
// during exit.
class ErrorHistory {
 public:
  static constexpr size_t kCapacity = 4096;

  void add(std::string_view line, bool routine) {
    if (!unhandled_) length_ = 0;
    // What is routine says nothing about another thread's failure, and does not make this thread's a handled one.
    handledAt_ = routine ? failuresSoFar.load() : ++failuresSoFar;
    if (!routine && !std::exchange(unhandled_, true)) ++unhandledHistories;
    prepend(line);
  }

  void markHandled() {
    if (!std::exchange(unhandled_, false)) return;
    --unhandledHistories;
    handledAt_ = failuresSoFar;
  }

  const char* moveTo(char* result) {
    const bool isOutdated = !unhandled_ && handledAt_ != failuresSoFar;
    markHandled();
    const size_t length = std::exchange(length_, 0);
    if (length == 0 || isOutdated) return nullptr;
    std::memcpy(result, text_, length);
    result[length] = '\0';
    return result;
  }

 private:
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

  bool unhandled_ = false;
  uint64_t handledAt_ = 0;
  size_t length_ = 0;
  char text_[kCapacity] = {};
};

thread_local ErrorHistory threadHistory;
thread_local char takenErrors[ErrorHistory::kCapacity];

std::atomic<bool> historyIsShared{false};
ErrorHistory sharedHistory;

template <class Use>
auto withHistory(Use use) {
  static constinit thread_local bool inShared = false;  // a signal handler must not wait for its own thread
  if (!historyIsShared || inShared) return use(threadHistory);
  struct Visit {
    Visit() { inShared = true; }
    ~Visit() { inShared = false; }
  } const visit;
  const PartLock lock(Part::kRecentErrors);
  return use(sharedHistory);
}

}  // namespace

void recordFailure(const char* call, std::string_view message, LogLevel level) noexcept {
  char buffer[ErrorHistory::kCapacity / 2];
  const int wanted =
      std::snprintf(buffer, sizeof buffer, "%s: %.*s", call, static_cast<int>(message.size()), message.data());
  const std::string_view line(buffer, std::min(static_cast<size_t>(wanted), sizeof buffer - 1));
  writeLog(level, line);
  withHistory([&](ErrorHistory& history) { history.add(line, level < LogLevel::kError); });
}

const char* takeRecentErrors() noexcept {
  return withHistory([](ErrorHistory& history) { return history.moveTo(takenErrors); });
}

void markFailuresHandled() noexcept {
  withHistory([](ErrorHistory& history) { history.markHandled(); });
}

void shareRecentErrors(bool shared) noexcept { historyIsShared = shared; }

}  // namespace foothill
