#pragma once

#include "abi/boundary.h"
#include "base/recent_errors.h"
#include "runtime/state/mistake.h"

// Turning the caller's pointers into objects, for the aclnn entry points.
namespace foothill::abi {

inline constexpr FallbackStatuses kAclnnFallback{kStatusNoExecutor, kStatusInternal};

inline void requireNonNull(const char* name, const void* pointer, AclnnStatus status = kStatusNull) {
  if (pointer == nullptr) fail(status, "{} is null, but must not be", name);
}

// `destroyed` tells a handle that was once open from a pointer that never was one.
[[noreturn]] void refuseHandle(AclnnStatus status, const char* name, const void* handle, bool destroyed);

template <class Table>
[[gnu::always_inline]] inline typename Table::Ref lookUp(Table& table, const char* name, const void* handle,
                                                         AclnnStatus nullStatus = kStatusNull,
                                                         AclnnStatus staleStatus = kStatusInvalid) {
  requireNonNull(name, handle, nullStatus);
  typename Table::Ref object = table.find(handle);
  if (!object) refuseHandle(staleStatus, name, handle, Table::issued(handle));
  return object;
}

template <class Ref>
void* openHandle(const char* call, const Ref& object) {
  runtime::tell(&runtime::Observer::opened, call, object.handle());
  noteProgress();
  return object.open();
}

// Ends the handle that `object` was just looked up by, unless another thread has been quicker.
template <class Ref>
void closeHandle(const char* call, const char* name, const Ref& object, AclnnStatus staleStatus = kStatusInvalid) {
  if (!object.close()) refuseHandle(staleStatus, name, object.handle(), true);
  runtime::tell(&runtime::Observer::closed, call, object.handle());
}

}  // namespace foothill::abi
