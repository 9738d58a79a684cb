#include "base/error.h"

#include <new>

#include "base/recent_errors.h"

namespace foothill {

int32_t reportCurrentException(const char* call, FallbackStatuses fallback) noexcept {
  try {
    throw;
  } catch (const Error& error) {
    recordFailure(call, error.what());
    return error.status();
  } catch (const std::bad_alloc&) {
    recordFailure(call, "out of host memory");
    return fallback.outOfMemory;
  } catch (const std::exception& error) {
    recordFailure(call, error.what());
  } catch (...) {
    recordFailure(call, "an exception of unknown type");
  }
  return fallback.internal;
}

}  // namespace foothill
