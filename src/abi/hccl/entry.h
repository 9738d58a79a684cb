#pragma once

#include <hccl/hccl.h>

#include "abi/boundary.h"
#include "hccl/joining/communicator.h"
#include "runtime/state/this_thread.h"

// What every entry point of HCCL does around its own lines.
namespace foothill::abi {

template <class Body>
HcclResult hcclCall(const char* call, Body&& body) noexcept {
  runtime::thisThread.call = call;
  const int32_t status = enter(call, {HCCL_E_MEMORY, HCCL_E_INTERNAL}, body);
  return status < HCCL_E_RESERVED ? static_cast<HcclResult>(status) : HCCL_E_RUNTIME;
}

inline void requirePointer(const char* name, const void* pointer) {
  if (pointer == nullptr) fail(HCCL_E_PTR, "{} is null, but must not be", name);
}

std::shared_ptr<hccl::Communicator> communicatorOf(HcclComm comm);
// For an operator's `parameter`. Ranks that are threads of one process share the name, and the current device decides.
std::shared_ptr<hccl::Communicator> communicatorNamed(const char* parameter, std::string_view name);

}  // namespace foothill::abi
