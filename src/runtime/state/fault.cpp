#include "runtime/state/fault.h"

namespace foothill::runtime {
namespace {

aclError runtimeStatusOf(FoothillStatus status) {
  switch (status) {
    case FOOTHILL_DECLINED:
      return ACL_ERROR_RT_FEATURE_NOT_SUPPORT;
    case FOOTHILL_OUT_OF_MEMORY:
      return ACL_ERROR_RT_MEMORY_ALLOCATION;
    case FOOTHILL_FAULT:
      return ACL_ERROR_RT_AICPU_EXCEPTION;
    default:
      return ACL_ERROR_RT_INTERNAL_ERROR;
  }
}

}  // namespace

std::string Fault::text() const { return format("{} failed while it ran: {}", call, report.text()); }

void Fault::raise() const { throw Error(timedOut ? ACL_ERROR_RT_WAIT_TIMEOUT : runtimeStatusOf(status), text()); }

void requireBackendOk(FoothillStatus status, const backends::Report& report) {
  if (status != FOOTHILL_OK) fail(runtimeStatusOf(status), "{}", report.text());
}

}  // namespace foothill::runtime
