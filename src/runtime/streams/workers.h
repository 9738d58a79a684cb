#pragma once

#include "runtime/state/lock.h"

// What the threads that drain queued streams have in common: they pause for a fork and for the end of the process.
namespace foothill::runtime::workers {

void prepareForFork();
// Registers the exit handler, once. The first worker is the latest moment for it, which lets it run early.
void prepareForExit();

bool paused(const Lock& lock);
// A forked child, or a static destructor, that comes back to the runtime gets its queues moving again.
void resumeIfPaused(Lock& lock);

// Spans a worker's use of the backend. A pause waits for these, but not for callbacks, which may never return.
class UsingBackend {
 public:
  explicit UsingBackend(const Lock& lock);
  UsingBackend(const UsingBackend&) = delete;
  UsingBackend& operator=(const UsingBackend&) = delete;
  ~UsingBackend();

 private:
  const Lock& lock_;
};

}  // namespace foothill::runtime::workers
