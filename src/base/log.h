#pragma once

#include <string_view>

namespace foothill {

// Numbered as ASCEND_GLOBAL_LOG_LEVEL.
enum class LogLevel { kDebug, kInfo, kWarning, kError, kSilent };

bool logs(LogLevel level) noexcept;
void writeLog(LogLevel level, std::string_view text) noexcept;
// No failure, but shown wherever errors are.
void writeNotice(std::string_view text) noexcept;

}  // namespace foothill
