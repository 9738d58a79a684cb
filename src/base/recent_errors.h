#pragma once

#include <atomic>
#include <exception>
#include <string_view>

#include "base/log.h"

namespace foothill {

// Adds "call: message" to the text that aclGetRecentErrMsg returns, and to the log. Works without heap memory. A
// failure that is logged below the error level is routine, and counts as handled at once.
void recordFailure(const char* call, std::string_view message, LogLevel level = LogLevel::kError) noexcept;

// For work that has no caller to return a status to.
template <class Body>
void guarded(const char* call, Body&& body) noexcept {
  try {
    body();
  } catch (const std::exception& error) {
    recordFailure(call, error.what());
  }
}

// The failures since the last call, newest first, or null. The text lives until this thread calls again.
const char* takeRecentErrors() noexcept;

// For noteProgress, which is on every launch's path.
inline constinit std::atomic<int> unhandledHistories = 0;
void markFailuresHandled() noexcept;

// The thread has got new work under way, so its earlier failures were handled. They can still be read, but only until
// something else fails.
inline void noteProgress() noexcept {
  if (unhandledHistories.load(std::memory_order_relaxed) != 0) markFailuresHandled();
}

// Chooses between one history for each thread (the default) and one for the process.
void shareRecentErrors(bool shared) noexcept;

}  // namespace foothill
