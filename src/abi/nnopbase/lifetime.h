#pragma once

#include <aclnn/acl_meta.h>

#include "abi/handles.h"

// How descriptors of every kind begin and end.
namespace foothill::abi {

// The handle of the object that `make` returns a Ref to, or null with a message.
template <class Handle, class Make>
Handle* createDescriptor(const char* call, Make make) noexcept {
  void* handle = nullptr;
  enter(call, kAclnnFallback, [&] { handle = openHandle(call, make()); });
  return static_cast<Handle*>(handle);
}

// Closes a handle that is not null, and returns its object.
template <class Table>
typename Table::Ref closeDescriptor(const char* call, Table& table, const char* name, const void* handle) {
  typename Table::Ref object = lookUp(table, name, handle);
  closeHandle(call, name, object);
  return object;
}

template <class Table>
aclnnStatus destroyDescriptor(const char* call, Table& table, const char* name, const void* handle) noexcept {
  return handle == nullptr ? 0 : enter(call, kAclnnFallback, [&] { closeDescriptor(call, table, name, handle); });
}

// Stores read(object) in *result.
template <class Table, class Result, class Read>
aclnnStatus readDescriptor(const char* call, Table& table, const char* name, const void* handle, Result* result,
                           Read read) noexcept {
  return enter(call, kAclnnFallback, [&] {
    requireNonNull("the result pointer", result);
    *result = read(*lookUp(table, name, handle));
  });
}

}  // namespace foothill::abi
