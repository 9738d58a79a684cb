#pragma once

#include "base/handle_table.h"
#include "runtime/state/fault.h"
#include "runtime/state/lock.h"
#include "runtime/state/options.h"

namespace foothill::runtime {

struct Context {
  explicit Context(int32_t device) : device(device) {}

  const int32_t device;
  aclrtStream defaultStream = nullptr;
  Options options = Options::ofContext();
  int streamsOfModels = 0;  // under a chip profile, each captured graph takes one of the device's streams
  bool stopsOnFailure = false;
  std::optional<Fault> stoppedBy;
  mutable bool stopWasReturned = false;  // to a thread of the program's
};

using ContextTable = HandleTable<Context, 16>;
using ContextRef = ContextTable::Ref;
inline constinit ContextTable contexts;

// The calling thread's. Every call that needs one starts here.
ContextRef currentContext(Lock& lock);
int32_t currentDevice();
// For the calls by which a program finds out whether it has one.
ContextRef askForContext();
void setCurrentContext(aclrtContext context);
aclrtContext createContext(int32_t device);
void destroyContext(aclrtContext context);

// Each device's default context counts its setDevice calls.
void setDevice(int32_t device);
void resetDevice(int32_t device, bool force);
bool hasDefaultContext(int32_t device);

}  // namespace foothill::runtime
