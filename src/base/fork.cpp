#include "base/fork.h"

#include <pthread.h>

#include <atomic>

namespace foothill {
namespace {

struct alignas(64) PartState {
  std::mutex mutex;
  std::atomic<const ForkHandlers*> handlers = nullptr;
  const ForkHandlers* prepared = nullptr;  // those that the fork under way began with
};
constexpr int kParts = static_cast<int>(Part::kCount);
constinit PartState partStates[kParts];

void prepareParts() {
  for (PartState& part : partStates) {
    const ForkHandlers* handlers = part.handlers;
    if (handlers != nullptr && handlers->before != nullptr) handlers->before();
    part.mutex.lock();
    part.prepared = handlers;
  }
}

template <void (*ForkHandlers::*kSide)()>
void releaseParts() {
  for (int index = kParts - 1; index >= 0; --index) {
    const ForkHandlers* handlers = partStates[index].prepared;
    partStates[index].mutex.unlock();
    if (handlers != nullptr && handlers->*kSide != nullptr) (handlers->*kSide)();
  }
}

PartState& stateOf(Part part) {
  [[maybe_unused]] static const int kRegistered =
      pthread_atfork(prepareParts, releaseParts<&ForkHandlers::inParent>, releaseParts<&ForkHandlers::inChild>);
  return partStates[static_cast<int>(part)];
}

}  // namespace

void atFork(Part part, const ForkHandlers& handlers) noexcept { stateOf(part).handlers = &handlers; }

PartLock::PartLock(Part part) noexcept : held_(stateOf(part).mutex) {}

}  // namespace foothill
