#include "abi/handles.h"

namespace foothill::abi {

void refuseHandle(int32_t status, const char* name, const void* handle, bool destroyed) {
  fail(status, "{} is {}, which {}", name, handle,
       destroyed ? "was destroyed or used up, but must be live" : "is not a handle of the kind that this call needs");
}

}  // namespace foothill::abi
