// Header-only and hidden, so that no spdlog symbol meets the copy that a host process may carry.
#define FMT_HEADER_ONLY
#include "base/log.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include "base/settings.h"

namespace foothill {
namespace {

void writeLine(LogLevel level, std::string_view text) noexcept {
  constexpr spdlog::level::level_enum kLevels[] = {spdlog::level::debug, spdlog::level::info, spdlog::level::warn,
                                                   spdlog::level::err};
  try {
    // A sink per line shares no lock or state, so logging is safe in a forked child and during exit.
    spdlog::sinks::stdout_sink_base<spdlog::details::console_nullmutex> sink(logSettings().toStdout ? stdout : stderr);
    sink.log({"foothill", kLevels[static_cast<int>(level)], {text.data(), text.size()}});
  } catch (const std::exception&) {
    return;  // Out of memory or a closed stream: the status still reaches the caller.
  }
}

}  // namespace

bool logs(LogLevel level) noexcept { return level >= logSettings().level; }

void writeLog(LogLevel level, std::string_view text) noexcept {
  if (logs(level)) writeLine(level, text);
}

void writeNotice(std::string_view text) noexcept {
  if (logs(LogLevel::kError)) writeLine(LogLevel::kInfo, text);
}

}  // namespace foothill
