#include <acl/acl_tools.h>

// Below a certain version, torch_npu's profiler takes its times from the host's clock.
int32_t halGetAPIVersion(int32_t* version) {
  if (version == nullptr) return ACL_ERROR_INVALID_PARAM;
  *version = 0;
  return 0;
}
