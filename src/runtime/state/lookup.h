#pragma once

#include <acl/acl_base.h>

#include "base/error.h"
#include "runtime/state/chip_refusals.h"

namespace foothill::runtime {

inline void requireGiven(const char* name, const void* pointer) {
  if (pointer == nullptr) fail(ACL_ERROR_INVALID_PARAM, "{} is null, but must not be", name);
}

template <class... Args>
void refuseOnChip(aclError status, FormatString<Args...> pattern, const Args&... arguments) {
  const auto why = [&] { return format(pattern, arguments...); };
  if (chosenChipRefuses(everyChip, why)) fail(status, "{} (on {})", why(), settings().socName);
}

// The live object behind the argument `name`, which should be a handle of `kind`, such as "a stream".
template <class Table>
typename Table::Ref findLive(Table& table, const char* kind, const char* name, const void* handle,
                             aclError status = ACL_ERROR_RT_INVALID_HANDLE) {
  requireGiven(name, handle);
  typename Table::Ref object = table.find(handle);
  if (object) return object;
  if (Table::issued(handle)) fail(status, "{} is {}, {} that was destroyed, but must be live", name, handle, kind);
  fail(status, "{} is {}, but must be the handle of {}", name, handle, kind);
}

}  // namespace foothill::runtime
