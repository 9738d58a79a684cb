#include "runtime/state/lock.h"

#include "base/error.h"
#include "base/immortal.h"
#include "runtime/state/state.h"

namespace foothill::runtime {
namespace {

struct Monitor {
  std::mutex mutex;
  std::condition_variable changes;
  std::condition_variable marks;
  State state;
};

}  // namespace

Deadline deadlineAfter(int32_t timeout, int32_t status) {
  if (timeout == -1) return {};
  if (timeout <= 0) fail(status, "timeout is {}, but must be -1 or a number of milliseconds above 0", timeout);
  return Clock::now() + std::chrono::milliseconds(timeout);
}

Lock::Lock() : held_(immortal<Monitor>().mutex) {}

State& Lock::state() const { return immortal<Monitor>().state; }

std::condition_variable& Lock::changes() { return immortal<Monitor>().changes; }

std::condition_variable& Lock::marks() { return immortal<Monitor>().marks; }

void Lock::forgetWaiters() const {
  new (&changes()) std::condition_variable;
  new (&marks()) std::condition_variable;
}

}  // namespace foothill::runtime
