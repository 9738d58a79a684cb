// How every function of src/toolkit/stand_ins.cmake fails.
#include <acl/acl_loader.h>

#include <stdexcept>

#include "abi/ascendcl/entry.h"

aclError foothillRefuse(const char* call, const char* lack, bool throws) {
  const std::string message = foothill::format("Foothill does not support {}", lack);
  const aclError status =
      foothill::abi::runtimeCall(call, [&] { foothill::fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "{}", message); });
  if (throws) throw std::runtime_error(message);
  return status;
}
