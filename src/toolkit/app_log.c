// A variadic function cannot be forwarded as the others are, so the vendor-named libraries hold this one themselves.
#include <acl/acl_loader.h>

void aclAppLog(aclLogLevel logLevel, const char* func, const char* file, uint32_t line, const char* fmt, ...) {
  va_list arguments;
  va_start(arguments, fmt);
  foothillAppLog(logLevel, func, file, line, fmt, arguments);
  va_end(arguments);
}
