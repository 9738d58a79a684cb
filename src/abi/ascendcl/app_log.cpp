#include <acl/acl_loader.h>

#include <cstdio>

#include "base/log.h"

void foothillAppLog(aclLogLevel logLevel, const char* func, const char* file, uint32_t line, const char* fmt,
                    va_list arguments) {
  const auto level = static_cast<foothill::LogLevel>(logLevel);
  // The toolkit keeps these in files, and clients log errors that they go on to handle. So none shows by default.
  if (!foothill::logs(foothill::LogLevel::kWarning)) return;
  if (logLevel < ACL_DEBUG || logLevel > ACL_ERROR || fmt == nullptr || !foothill::logs(level)) return;
  char text[2048];
  const int used = std::snprintf(text, sizeof text, "[%.200s:%u] %.200s: ", file != nullptr ? file : "", line,
                                 func != nullptr ? func : "");
  std::vsnprintf(text + used, sizeof text - used, fmt, arguments);
  foothill::writeLog(level, text);
}
