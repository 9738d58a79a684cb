#pragma once

#include <atomic>
#include <optional>

#include "runtime/state/block.h"
#include "runtime/state/mistake.h"
#include "runtime/state/task.h"

// What the runtime tells checking mode, which is handed blocks, tasks and executors to read, and never sees a stream, a
// context or a table.
namespace foothill::runtime {

// Among which of an executor's tensors a rebinding call counts.
enum class TensorRole { kInput, kOutput, kAny };

struct StreamInfo {
  int32_t id;
  int32_t device;
  bool capturing;
};

// Where the program made a call whose outcome depends on other ranks.
struct Origin {
  const void* site = nullptr;  // the observer's
  std::string stack;           // as a report shows it
};

// Where a function returns false, the call does nothing and succeeds. Those that are given no Lock are called without
// it.
class Observer {
 public:
  // `call` is about to fail with this.
  virtual void refused(const char* call, const Mistake& mistake) = 0;
  // A descriptor or an executor was made; it was destroyed or used up.
  virtual void opened(const char* call, const void* handle) = 0;
  virtual void closed(const char* call, const void* handle) = 0;
  virtual void rebinding(const char* call, const ExecutorTable::Ref& executor, const void* tensor, TensorRole role,
                         std::optional<size_t> index) = 0;
  virtual void launching(const Launch& launch) = 0;
  // By the child of a process that had started the runtime.
  virtual void deviceUsedAfterFork(const Lock& lock) = 0;

  virtual void allocated(const Lock& lock, const Block& block) = 0;
  virtual void freeing(const Lock& lock, const Block& block) = 0;
  // A copy or fill as the caller put it. `room` is destMax or maxCount, or 0 if the call has none.
  virtual bool mayCopy(const Lock& lock, const FoothillCopy& rows, uint64_t room, aclrtMemcpyKind kind) = 0;
  virtual bool mayFill(const Lock& lock, const Fill& fill, uint64_t room) = 0;
  // A buffer of a collective, as the caller put it. False has the call refused.
  virtual bool mayExchange(const Lock& lock, const Exchange::Span& buffer) = 0;

  // The first is for the call that this thread is in. Any thread may later tell what became of that call.
  virtual void noteOrigin(const char* call, Origin& origin) = 0;
  virtual void provedWrong(const Origin& origin, MistakeKind kind, const std::string& text) = 0;
  virtual void keptWaiting(const Origin& origin, const std::string& text) = 0;

  // A task passes these in order; a blocking call has no stream. `mayDispatch` may let go of the lock for a while.
  virtual bool mayDispatch(Lock& lock, std::optional<StreamInfo> stream, const Task& task) = 0;
  virtual void enqueued(const Lock& lock, int32_t stream, const Task& task) = 0;
  virtual void starting(const Lock& lock, const Task& task) noexcept = 0;
  virtual void ended(const Lock& lock, int32_t stream, const Task& task) noexcept = 0;
  // In place of the last three. `notes` lasts as long as the capture, and `progress` says how far each of its members
  // had come before the task.
  virtual void captured(const Lock& lock, std::shared_ptr<void>& notes, int32_t stream, size_t member,
                        const std::vector<uint64_t>& progress, const Task& task) = 0;
  // A launch has run, and found that an input does not hold what its operator takes on trust.
  virtual void foundWrongContents(const Lock& lock, const Task& task, const char* complaint) noexcept = 0;
  // A compiled kernel names no sizes, so it tells what it does as it runs. False ends it, with nothing more to say.
  virtual bool mayStray(const Lock& lock, const KernelTurn& turn, MistakeKind kind, const std::string& text) = 0;
  virtual void kernelTouched(const Lock& lock, const KernelTurn& turn, const std::vector<KernelTouch>& touches) = 0;
  // The mark of a wait for a value is about to be reached. Any work that has begun may have been the cause.
  virtual void valueArrived(const Lock& lock, Mark& mark) noexcept = 0;

  // The host is about to wait for the mark with no timeout; may let go of the lock.
  virtual void awaiting(Lock& lock, const Mark& mark) = 0;
  // The host has seen that the mark was reached.
  virtual void witnessed(const Lock& lock, const Mark& mark) = 0;
  // By a Record or otherwise, as when its event is destroyed.
  virtual void reached(const Lock& lock, const Mark& mark) noexcept = 0;
  // `uncollected` describes a fault, or is empty.
  virtual void streamClosed(const Lock& lock, int32_t stream, const std::string& uncollected) = 0;

 protected:
  ~Observer() = default;
};

// Set at most once, before the first context exists.
inline constinit std::atomic<Observer*> observer = nullptr;

template <class... Parameters, class... Arguments>
void tell(void (Observer::*news)(Parameters...), Arguments&&... arguments) {
  if (Observer* const watching = observer.load(std::memory_order_acquire)) (watching->*news)(arguments...);
}

template <class... Parameters, class... Arguments>
bool ask(bool (Observer::*question)(Parameters...), Arguments&&... arguments) {
  Observer* const watching = observer.load(std::memory_order_acquire);
  return watching == nullptr || (watching->*question)(arguments...);
}

}  // namespace foothill::runtime
