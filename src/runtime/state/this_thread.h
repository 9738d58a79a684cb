#pragma once

#include <acl/acl_rt.h>

#include <optional>

namespace foothill::runtime {

// Handles rather than references: this must stay usable from static destructors, which outlive thread-local objects.
struct ThreadState {
  aclrtContext context = nullptr;
  aclrtStream defaultStream = nullptr;
  aclrtStream heldStream = nullptr;      // the stream that waits for the callback which this thread is in
  aclrtStream limitingStream = nullptr;  // whose limits on cores it goes by
  const char* call = "";                 // the runtime entry point that it is in
  uint64_t launches = 0;
  aclError lastError = 0;
  aclmdlRICaptureMode captureMode = ACL_MODEL_RI_CAPTURE_MODE_GLOBAL;  // which captures forbid it to block
  std::optional<uint64_t> refusalsHeard;  // of the late ones; those heard before it came to a device do not concern it
  bool refusalIsUnread = false;
  bool queueHasGivenUp = false;
  bool phaseOneWasKept = false;  // so the second phase that follows has no executor
};

inline constinit thread_local ThreadState thisThread;

}  // namespace foothill::runtime
