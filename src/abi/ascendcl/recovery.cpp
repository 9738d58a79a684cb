#include <acl/acl_tools.h>

#include "abi/ascendcl/entry.h"
#include "check/report.h"
#include "runtime/streams/stream_calls.h"

using namespace foothill;

aclError foothillRecover() {
  return abi::runtimeCall(__func__, [] {
    const runtime::Lock lock;
    runtime::resumeStoppedContexts(lock);
    if (runtime::observer != nullptr) check::forgetMistakesShown();
  });
}
