#include "abi/ascendcl/entry.h"

namespace foothill::abi {

aclError reportRuntimeFailure(const char* call) noexcept {
  const aclError status = reportCurrentException(call, {ACL_ERROR_RT_MEMORY_ALLOCATION, ACL_ERROR_RT_INTERNAL_ERROR});
  // Only the ACL_ERROR_RT_ codes count as a last error; their thousands digit is 7.
  if (status / 1000 % 10 == 7) runtime::thisThread.lastError = status;
  return status;
}

}  // namespace foothill::abi
