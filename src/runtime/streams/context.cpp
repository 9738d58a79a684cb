#include "runtime/streams/context.h"

#include "runtime/device/device.h"
#include "runtime/state/lookup.h"
#include "runtime/state/observer.h"
#include "runtime/state/routine_failure.h"
#include "runtime/state/state.h"
#include "runtime/state/this_thread.h"
#include "runtime/streams/stream_calls.h"
#include "runtime/streams/workers.h"

namespace foothill::runtime {
namespace {

void noteUseOfDevice(const Lock& lock) {
  if (lock.state().forkedAfterStart) tell(&Observer::deviceUsedAfterFork, lock);
}

ContextRef findContext(aclrtContext context) {
  return findLive(contexts, "a context", "context", context, ACL_ERROR_RT_CONTEXT_NULL);
}

ContextRef openContext(Lock& lock, int32_t device) {
  ContextRef context = contexts.create(device);
  context->defaultStream = openStream(lock, context, {});
  context.open();
  return context;
}

void makeCurrent(const Lock& lock, const ContextRef& context) {
  if (!thisThread.refusalsHeard) thisThread.refusalsHeard = lock.state().lateRefusals.heardByAny;
  thisThread.context = context.handle();
  thisThread.defaultStream = context->defaultStream;
}

void closeContext(Lock& lock, const ContextRef& context) {
  context.close();
  closeStreamsOf(lock, context);
  lock.state().devices[context->device].streamsInUse -= std::exchange(context->streamsOfModels, 0);
}

ContextRef enterDefaultContext(Lock& lock, int32_t device) {
  State::Device& entry = lock.state().devices[device];
  ContextRef context = entry.references > 0 ? contexts.find(entry.defaultContext) : openContext(lock, device);
  entry.defaultContext = context.handle();
  makeCurrent(lock, context);
  return context;
}

ContextRef currentContextIfAny(Lock& lock) {
  workers::resumeIfPaused(lock);
  ContextRef context = contexts.find(thisThread.context);
  const std::optional<int32_t> implicitDevice = lock.state().session.implicitDevice;
  if (context || !implicitDevice) return context;
  context = enterDefaultContext(lock, *implicitDevice);
  if (uint64_t& references = lock.state().devices[context->device].references; references == 0) references = 1;
  return context;
}

std::string whyNoContext() {
  return format("{}; call aclrtSetDevice or aclrtSetCurrentContext on it first",
                thisThread.context == nullptr ? "this thread has no current context"
                                              : "this thread's context was destroyed, or its device was reset");
}

}  // namespace

ContextRef currentContext(Lock& lock) {
  noteUseOfDevice(lock);
  if (ContextRef context = currentContextIfAny(lock)) return context;
  if (thisThread.context == nullptr) throw Mistake(MistakeKind::kNoContext, ACL_ERROR_RT_CONTEXT_NULL, whyNoContext());
  throw Error(ACL_ERROR_RT_CONTEXT_NULL, whyNoContext());
}

int32_t currentDevice() {
  Lock lock;
  return currentContext(lock)->device;
}

ContextRef askForContext() {
  Lock lock;
  if (ContextRef context = currentContextIfAny(lock)) return context;
  throw RoutineFailure(ACL_ERROR_RT_CONTEXT_NULL, whyNoContext());
}

void setCurrentContext(aclrtContext context) {
  const Lock lock;
  makeCurrent(lock, findContext(context));
}

aclrtContext createContext(int32_t device) {
  requireDevice("deviceId", device);
  Lock lock;
  noteUseOfDevice(lock);
  makeCurrent(lock, openContext(lock, device));
  return thisThread.context;
}

void destroyContext(aclrtContext context) {
  Lock lock;
  const ContextRef found = findContext(context);
  if (context == lock.state().devices[found->device].defaultContext) {
    fail(ACL_ERROR_RT_CONTEXT_NULL, "context is {}, the default context of device {}, which only aclrtResetDevice ends",
         context, found->device);
  }
  closeContext(lock, found);
}

void setDevice(int32_t device) {
  requireDevice("deviceId", device);
  Lock lock;
  noteUseOfDevice(lock);
  enterDefaultContext(lock, device);
  ++lock.state().devices[device].references;
}

void resetDevice(int32_t device, bool force) {
  requireDevice("deviceId", device);
  Lock lock;
  State::Device& entry = lock.state().devices[device];
  if (entry.references == 0) {
    fail(ACL_ERROR_RT_CONTEXT_RELEASE_ERROR, "deviceId is {}, but that device is not set; aclrtSetDevice comes first",
         device);
  }
  entry.references = force ? 0 : entry.references - 1;
  if (entry.references > 0) return;
  entry.peers.reset();
  closeContext(lock, contexts.find(std::exchange(entry.defaultContext, nullptr)));
}

bool hasDefaultContext(int32_t device) {
  requireDevice("deviceId", device);
  return Lock().state().devices[device].references > 0;
}

}  // namespace foothill::runtime
