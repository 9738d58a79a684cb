#include "abi/handles.h"

namespace foothill::abi {

void refuseHandle(AclnnStatus status, const char* name, const void* handle, bool destroyed) {
  using runtime::MistakeKind;
  if (!destroyed) fail(status, "{} is {}, which is not a handle of the kind that this call needs", name, handle);
  throw runtime::Mistake(
      runtime::ExecutorTable::issued(handle) ? MistakeKind::kStaleExecutor : MistakeKind::kStaleDescriptor, status,
      format("{} is {}, which was destroyed or used up, but must be live", name, handle), handle);
}

}  // namespace foothill::abi
