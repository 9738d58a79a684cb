#pragma once

#include <string_view>

#include "base/log.h"

namespace foothill {

// Adds "call: message" to the text that aclGetRecentErrMsg returns, and to the log. Works without heap memory.
void recordFailure(const char* call, std::string_view message, LogLevel level = LogLevel::kError) noexcept;

// The failures since the last call, newest first, or null. The text lives until this thread calls again.
const char* takeRecentErrors() noexcept;

// Chooses between one history for each thread (the default) and one for the process.
void shareRecentErrors(bool shared) noexcept;

}  // namespace foothill
