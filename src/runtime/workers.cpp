#include "runtime/workers.h"

#include <pthread.h>

#include <cstdlib>

#include "base/fork.h"
#include "runtime/stream.h"

namespace foothill::runtime::workers {
namespace {

int backendUsers = 0;
int forksUnderWay = 0;
bool dormant = false;
// While the process exits, only the thread that runs its destructors may end the pause.
std::optional<pthread_t> exitingThread;
thread_local Lock* heldAcrossFork = nullptr;
alignas(Lock) thread_local std::byte forkLockStorage[sizeof(Lock)];

void awaitBackendUsers(Lock& lock) {
  lock.waitUntil([] { return backendUsers == 0; });
}

void beforeFork() {
  heldAcrossFork = new (forkLockStorage) Lock;
  ++forksUnderWay;
  awaitBackendUsers(*heldAcrossFork);
}

void afterForkInParent() {
  --forksUnderWay;
  heldAcrossFork->announce();
  heldAcrossFork->~Lock();
}

// No thread starts here: a child that only calls exec must not run its parent's queued callbacks.
void afterForkInChild() {
  forksUnderWay = 0;
  dormant = true;
  heldAcrossFork->forgetWaiters();
  streams.forEachOpen([](const StreamRef& stream) { stream->forgetThreads(*heldAcrossFork); });
  heldAcrossFork->~Lock();
}

void beforeExit() {
  Lock lock;
  dormant = true;
  exitingThread = pthread_self();
  awaitBackendUsers(lock);
}

}  // namespace

void prepareForFork() {
  static constexpr ForkHandlers kHandlers{beforeFork, afterForkInParent, afterForkInChild};
  atFork(Part::kRuntime, kHandlers);
}

void prepareForExit() { [[maybe_unused]] static const int kRegistered = std::atexit(beforeExit); }

bool paused(const Lock& /*lock*/) { return dormant || forksUnderWay > 0; }

void resumeIfPaused(Lock& lock) {
  if (!dormant || (exitingThread && pthread_equal(*exitingThread, pthread_self()) == 0)) return;
  streams.forEachOpen([&](const StreamRef& stream) { stream->restartWorker(lock); });
  dormant = false;
  lock.announce();
}

UsingBackend::UsingBackend(const Lock& /*lock*/) { ++backendUsers; }
UsingBackend::~UsingBackend() { --backendUsers; }

}  // namespace foothill::runtime::workers
