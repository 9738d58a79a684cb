#pragma once

#include <acl/acl_rt.h>
#include <foothill/backend.h>

#include <optional>

#include "runtime/state/lock.h"

// Copies and fills. Where memory lives is told by its address, whatever kind the caller names.
namespace foothill::runtime {

// None for a blocking call.
using OnStream = std::optional<aclrtStream>;

void copyBytes(void* to, uint64_t room, const void* from, uint64_t count, aclrtMemcpyKind kind, OnStream stream);
// The kind in `rows` is not read.
void copyRows(const FoothillCopy& rows, aclrtMemcpyKind kind, OnStream stream);
void fillBytes(void* to, uint64_t room, uint8_t byte, uint64_t count, OnStream stream);

// Refuses bytes that do not all lie in one live allocation, or in registered memory. `name` is the argument's.
void requireWithinAllocation(const Lock& lock, const char* name, FoothillAddress address, uint64_t bytes);

aclrtPtrAttributes attributesOf(const void* pointer);

}  // namespace foothill::runtime
