#pragma once

#include <acl/acl_base.h>

namespace foothill::runtime {

// Handles rather than references: this must stay usable from static destructors, which outlive thread-local objects.
struct ThreadState {
  aclrtContext context = nullptr;
  aclrtStream defaultStream = nullptr;
  aclrtStream heldStream = nullptr;  // the stream that waits for the callback which this thread is in
  const char* call = "";             // the runtime entry point that it is in
  aclError lastError = 0;
};

inline constinit thread_local ThreadState thisThread;

}  // namespace foothill::runtime
