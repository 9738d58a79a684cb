#pragma once

#include <algorithm>
#include <atomic>
#include <list>

#include "runtime/state/observer.h"
#include "runtime/streams/context.h"
#include "runtime/streams/task_group.h"

namespace foothill::runtime {

class Capture;

// The memory of so many tasks is worth returning to the system once they are over.
inline constexpr size_t kLongQueue = 4096;

// Wakes the streams and the threads that wait for it.
void reachMark(const Lock& lock, Mark& mark);

// A first-in, first-out lane of tasks. A task runs inside the call that brings it if nothing is ahead of it. Otherwise
// it is queued for a worker thread, which lives until the queue is empty.
class Stream {
 public:
  struct Traits {
    static constexpr int32_t kGreatestPriority = 0;
    static constexpr int32_t kLeastPriority = 7;
    // As at the vendor, a priority is a signed number that is brought into range.
    static uint32_t clamped(uint32_t priority) {
      return std::clamp(static_cast<int32_t>(priority), kGreatestPriority, kLeastPriority);
    }

    uint32_t priority = 0;
    uint32_t flags = 0;
    uint32_t coreLimits[2] = {};  // by aclrtDevResLimitType; 0 where none was set
  };

  Stream(ContextRef context, int32_t id, Traits traits);
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream();

  // These two need no lock. They are the whole cost of a small call.

  // False, with nothing done, unless the stream is idle and in its ordinary state.
  bool tryRun(const Launch& launch) {
    uint32_t expected = 0;
    if (!state_.compare_exchange_strong(expected, kBusy, std::memory_order_acquire)) return false;
    backends::Report report;
    const FoothillStatus status = launch.run(queue_, &report);
    expected = kBusy;
    if (status != FOOTHILL_OK || !state_.compare_exchange_strong(expected, 0, std::memory_order_release)) {
      endContendedRun(launch.executor->graph().name, status, report);
    }
    return true;
  }
  // True only if a synchronise would have nothing to wait for and nothing to report.
  bool isSettled() const { return state_.load(std::memory_order_acquire) == 0; }

  // Never waits for other work, but lets go of the lock while the task runs inside the call.
  void enqueue(Lock& lock, Task task);
  // A mark behind everything that has been enqueued.
  std::shared_ptr<Mark> markEnd(Lock& lock);
  bool isIdle(const Lock& /*lock*/) const { return tasks_.empty() && (state_ & kBusy) == 0; }
  // Null also while a launch runs without the lock.
  const Task* running(const Lock& /*lock*/) const { return running_; }
  // Whether a launch, a kernel, a copy or a fill is running.
  bool computes(const Lock& /*lock*/) const {
    return (state_ & kBusy) != 0 &&
           (running_ == nullptr || running_->isBackendWork() || running_->as<CompiledKernel>() != nullptr);
  }
  // After a change in what allows the lock-free calls.
  void refreshState(const Lock& lock);
  bool isPersistent() const { return (traits.flags & ACL_STREAM_PERSISTENT) != 0; }
  StreamInfo info() const { return {id, context->device, capture_ != nullptr}; }
  // Drops the tasks that have not started or only wait. Their marks count as reached, so that no other stream hangs.
  void dropQueued(Lock& lock);

  // The first fault since this was last called.
  std::optional<Fault> takeFault(const Lock& lock);

  const std::shared_ptr<Capture>& capture() const { return capture_; }
  void setCapture(const Lock& lock, std::shared_ptr<Capture> capture);
  GroupEdit* groupEdit() const { return groupEdit_.get(); }
  std::unique_ptr<GroupEdit> exchangeGroupEdit(const Lock& lock, std::unique_ptr<GroupEdit> edit);

  // After a fork, in the child: a task that another thread was in counts as done.
  void forgetWorker(const Lock& lock);
  void forgetRunningTask(const Lock& lock);
  void restartWorker(const Lock& lock);
  void wakeWorker(const Lock& /*lock*/) { wake_.notify_one(); }

  const ContextRef context;
  const aclrtContext contextHandle;
  const int32_t id;
  Traits traits;
  aclrtStream handle = nullptr;
  std::optional<uint64_t> subscriber;
  bool hasRunHostFunctions = false;
  bool wasSetToStop = false;

 private:
  static constexpr uint32_t kBusy = 1;       // some thread is running one of its tasks
  static constexpr uint32_t kUnderLock = 2;  // the lock-free calls do not apply

  bool tryClaim() { return (state_.fetch_or(kBusy) & kBusy) == 0; }
  void release(const Lock& lock);
  void endContendedRun(const char* call, FoothillStatus status, const backends::Report& report);
  void noteFault(Lock& lock, const Fault& fault);
  void run(Lock& lock, const Task& queued, bool onWorker);
  void runBackendShare(Lock& lock, const Task& task);
  void runKernel(Lock& lock, const Task& task);
  void runHostShare(Lock& lock, const Task& task);
  FoothillStatus keepAttempting(Lock& lock, const Exchange& exchange, FoothillReport* report);
  void reach(const Lock& lock, Mark& mark) const;
  void startWorker(const Lock& lock);
  void drain();
  bool awaitTurn(Lock& lock);
  void pollWord(Lock& lock);
  void giveUpWaiting(Lock& lock, const Fault& fault);

  std::atomic<uint32_t> state_ = 0;
  FoothillQueue queue_ = nullptr;
  std::list<Task> tasks_;
  uint64_t enqueued_ = 0;
  uint64_t drops_ = 0;
  const Task* running_ = nullptr;
  bool hasWorker_ = false;
  bool queueWasLong_ = false;
  std::condition_variable wake_;  // the worker's own, so that a change wakes only the streams that it concerns
  std::optional<Fault> fault_;
  std::shared_ptr<Capture> capture_;
  std::unique_ptr<GroupEdit> groupEdit_;
};

using StreamTable = HandleTable<Stream, 18>;
using StreamRef = StreamTable::Ref;
inline constinit StreamTable streams;

template <class Visit>
void forEachStreamOf(const ContextRef& context, Visit visit) {
  streams.forEachOpen([&](const StreamRef& stream) {
    if (stream->context.get() == context.get()) visit(stream);
  });
}

}  // namespace foothill::runtime
