#include "runtime/context.h"

#include "base/settings.h"
#include "runtime/device.h"
#include "runtime/lookup.h"
#include "runtime/mistake.h"
#include "runtime/routine_failure.h"
#include "runtime/stream_calls.h"
#include "runtime/this_thread.h"
#include "runtime/workers.h"

namespace foothill::runtime {
namespace {

struct DefaultContext {
  aclrtContext handle = nullptr;
  uint64_t references = 0;
};

DefaultContext defaultContexts[kMaxDevices];
std::optional<int32_t> implicitDevice;

ContextRef findContext(aclrtContext context) {
  return findLive(contexts, "a context", "context", context, ACL_ERROR_RT_CONTEXT_NULL);
}

ContextRef openContext(Lock& lock, int32_t device) {
  ContextRef context = contexts.create(device);
  context->defaultStream = openStream(lock, context, 0);
  context.open();
  return context;
}

void makeCurrent(const ContextRef& context) {
  thisThread.context = context.handle();
  thisThread.defaultStream = context->defaultStream;
}

void closeContext(Lock& lock, const ContextRef& context) {
  context.close();
  closeStreamsOf(lock, context);
}

ContextRef enterDefaultContext(Lock& lock, int32_t device) {
  DefaultContext& entry = defaultContexts[device];
  ContextRef context = entry.references > 0 ? contexts.find(entry.handle) : openContext(lock, device);
  entry.handle = context.handle();
  makeCurrent(context);
  return context;
}

ContextRef currentContextIfAny(Lock& lock) {
  workers::resumeIfPaused(lock);
  ContextRef context = contexts.find(thisThread.context);
  if (context || !implicitDevice) return context;
  context = enterDefaultContext(lock, *implicitDevice);
  if (uint64_t& references = defaultContexts[context->device].references; references == 0) references = 1;
  return context;
}

std::string whyNoContext() {
  return format("{}; call aclrtSetDevice or aclrtSetCurrentContext on it first",
                thisThread.context == nullptr ? "this thread has no current context"
                                              : "this thread's context was destroyed, or its device was reset");
}

}  // namespace

ContextRef currentContext(Lock& lock) {
  if (ContextRef context = currentContextIfAny(lock)) return context;
  if (thisThread.context == nullptr) throw Mistake(MistakeKind::kNoContext, ACL_ERROR_RT_CONTEXT_NULL, whyNoContext());
  throw Error(ACL_ERROR_RT_CONTEXT_NULL, whyNoContext());
}

ContextRef askForContext() {
  Lock lock;
  if (ContextRef context = currentContextIfAny(lock)) return context;
  throw RoutineFailure(ACL_ERROR_RT_CONTEXT_NULL, whyNoContext());
}

void setCurrentContext(aclrtContext context) {
  const Lock lock;
  makeCurrent(findContext(context));
}

aclrtContext createContext(int32_t device) {
  requireDevice("deviceId", device);
  Lock lock;
  makeCurrent(openContext(lock, device));
  return thisThread.context;
}

void destroyContext(aclrtContext context) {
  Lock lock;
  const ContextRef found = findContext(context);
  if (context == defaultContexts[found->device].handle) {
    fail(ACL_ERROR_RT_CONTEXT_NULL, "context is {}, the default context of device {}, which only aclrtResetDevice ends",
         context, found->device);
  }
  closeContext(lock, found);
}

void setDevice(int32_t device) {
  requireDevice("deviceId", device);
  Lock lock;
  enterDefaultContext(lock, device);
  ++defaultContexts[device].references;
}

void resetDevice(int32_t device, bool force) {
  requireDevice("deviceId", device);
  Lock lock;
  DefaultContext& entry = defaultContexts[device];
  if (entry.references == 0) {
    fail(ACL_ERROR_RT_CONTEXT_RELEASE_ERROR, "deviceId is {}, but that device is not set; aclrtSetDevice comes first",
         device);
  }
  entry.references = force ? 0 : entry.references - 1;
  if (entry.references > 0) return;
  clearPeerAccess(lock, device);
  closeContext(lock, contexts.find(std::exchange(entry.handle, nullptr)));
}

void setImplicitDevice(const Lock& /*lock*/, std::optional<int32_t> device) { implicitDevice = device; }

}  // namespace foothill::runtime
