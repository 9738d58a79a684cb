#include "hccl/call.h"

#include "hccl/environment.h"
#include "runtime/state/this_thread.h"

namespace foothill::hccl {

Call Call::current(const std::string& arguments) {
  const char* name = runtime::thisThread.call;
  Call call{name, format("{}({})", name, arguments)};
  runtime::tell(&runtime::Observer::noteOrigin, name, call.origin);
  return call;
}

void warnOfLongWait(const Call& call, int rank) {
  runtime::tell(&runtime::Observer::keptWaiting, call.origin,
                format("rank {} has been in {} for {} s; this hangs unless the other ranks make the matching call",
                       rank, call.text, inSeconds(kLongWait)));
}

}  // namespace foothill::hccl
