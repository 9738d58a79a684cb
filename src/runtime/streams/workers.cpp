#include "runtime/streams/workers.h"

#include <cstdlib>

#include "base/fork.h"
#include "runtime/state/state.h"
#include "runtime/streams/stream.h"

namespace foothill::runtime::workers {
namespace {

thread_local Lock* heldAcrossFork = nullptr;
alignas(Lock) thread_local std::byte forkLockStorage[sizeof(Lock)];

void awaitBackendUsers(Lock& lock) {
  lock.waitUntil([&] { return lock.state().workers.usingBackend == 0; });
}

void beforeFork() {
  heldAcrossFork = new (forkLockStorage) Lock;
  ++heldAcrossFork->state().workers.forksUnderWay;
  awaitBackendUsers(*heldAcrossFork);
}

void afterForkInParent() {
  --heldAcrossFork->state().workers.forksUnderWay;
  streams.forEachOpen([](const StreamRef& stream) { stream->wakeWorker(*heldAcrossFork); });
  heldAcrossFork->~Lock();
}

// No thread starts here: a child that only calls exec must not run its parent's queued callbacks.
void afterForkInChild() {
  State& state = heldAcrossFork->state();
  state.workers.forksUnderWay = state.workers.standstills = state.workers.blockingTasks = 0;
  state.workers.dormant = true;
  state.forkedAfterStart = state.session.references > 0 || state.streamsMade > 0;
  heldAcrossFork->forgetWaiters();
  streams.forEachOpen([](const StreamRef& stream) { stream->forgetWorker(*heldAcrossFork); });
  streams.forEachOpen([](const StreamRef& stream) { stream->forgetRunningTask(*heldAcrossFork); });
  heldAcrossFork->~Lock();
}

void beforeExit() {
  if (Busy::isSet()) return;
  Lock lock;
  lock.state().workers.dormant = true;
  lock.state().workers.exitingThread = pthread_self();
  awaitBackendUsers(lock);
}

}  // namespace

void prepareForFork() {
  static constexpr ForkHandlers kHandlers{beforeFork, afterForkInParent, afterForkInChild};
  atFork(Part::kRuntime, kHandlers);
}

void prepareForExit() { [[maybe_unused]] static const int kRegistered = std::atexit(beforeExit); }

bool paused(const Lock& lock) {
  const State::Workers& all = lock.state().workers;
  return all.dormant || all.forksUnderWay > 0 || all.standstills > 0;
}

void resumeIfPaused(Lock& lock) {
  State::Workers& all = lock.state().workers;
  if (!all.dormant || (all.exitingThread && pthread_equal(*all.exitingThread, pthread_self()) == 0)) return;
  streams.forEachOpen([&](const StreamRef& stream) { stream->restartWorker(lock); });
  all.dormant = false;
}

UsingBackend::UsingBackend(const Lock& lock) : lock_(lock) { ++lock.state().workers.usingBackend; }

UsingBackend::~UsingBackend() {
  if (--lock_.state().workers.usingBackend == 0 && paused(lock_)) lock_.announce();
}

}  // namespace foothill::runtime::workers
