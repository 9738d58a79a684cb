#include "runtime/streams/stream.h"

#include <system_error>

#include "backends/select.h"
#include "backends/trace/backend.h"
#include "base/heap.h"
#include "base/own_threads.h"
#include "runtime/device/device.h"
#include "runtime/memory/task_memory.h"
#include "runtime/state/observer.h"
#include "runtime/state/state.h"
#include "runtime/state/this_thread.h"
#include "runtime/streams/callbacks.h"
#include "runtime/streams/workers.h"

namespace foothill::runtime {
namespace {

template <class Handles>
void wakeWorkersOf(const Lock& lock, const Handles& handles) {
  for (aclrtStream handle : handles) {
    if (const StreamRef stream = streams.find(handle)) stream->wakeWorker(lock);
  }
}

}  // namespace

void reachMark(const Lock& lock, Mark& mark) {
  mark.reached = true;
  tell(&Observer::reached, lock, mark);
  mark.untilReached = nullptr;
  wakeWorkersOf(lock, std::exchange(mark.waiters, {}));
  lock.announceMark();
}

Stream::Stream(ContextRef context, int32_t id, Traits traits)
    : context(std::move(context)), contextHandle(this->context.handle()), id(id), traits(traits) {
  const FoothillBackend& backend = backends::active();
  if (backend.createQueue != nullptr) {
    backends::Report report;
    requireBackendOk(backend.createQueue(backend.self, backendDevice(this->context->device), &queue_, &report), report);
  }
  state_ = kUnderLock;  // until its first task has shown that it need not be
}

Stream::~Stream() {
  if (queue_ != nullptr) backends::active().destroyQueue(backends::active().self, queue_);
}

void Stream::refreshState(const Lock& lock) {
  if (!tasks_.empty() || fault_ || capture_ || groupEdit_ || context->stoppedBy || isPersistent() ||
      queue_ != nullptr || observer != nullptr || lock.state().workers.standstills > 0) {
    state_ |= kUnderLock;
  } else {
    state_ &= ~kUnderLock;
  }
}

void Stream::release(const Lock& lock) {
  running_ = nullptr;
  refreshState(lock);
  state_ &= ~kBusy;
  wakeWorker(lock);
  lock.announce();
}

void Stream::endContendedRun(const char* call, FoothillStatus status, const backends::Report& report) {
  Lock lock;
  if (status != FOOTHILL_OK) noteFault(lock, {call, status, report});
  release(lock);
}

void Stream::noteFault(Lock& lock, const Fault& fault) {
  if (!context->stopsOnFailure) {
    if (!fault_) fault_ = fault;
  } else if (!context->stoppedBy) {
    context->stoppedBy = fault;
    forEachStreamOf(context, [&](const StreamRef& stream) { stream->dropQueued(lock); });
  }
}

std::optional<Fault> Stream::takeFault(const Lock& lock) {
  std::optional<Fault> fault = std::exchange(fault_, {});
  refreshState(lock);
  return fault;
}

void Stream::setCapture(const Lock& lock, std::shared_ptr<Capture> capture) {
  capture_ = std::move(capture);
  exchangeGroupEdit(lock, nullptr);
}

std::unique_ptr<GroupEdit> Stream::exchangeGroupEdit(const Lock& lock, std::unique_ptr<GroupEdit> edit) {
  groupEdit_.swap(edit);
  refreshState(lock);
  return edit;
}

void Stream::enqueue(Lock& lock, Task task) {
  if (const auto* record = task.as<Record>()) record->mark->stream = handle;
  const auto announceTask = [&](Task& next) {
    next.position = ++enqueued_;
    tell(&Observer::enqueued, lock, id, next);
  };
  const bool mayRunHere = task.isReady() && !task.holdsUpForHost() && task.as<Exchange>() == nullptr;
  if (tasks_.empty() && mayRunHere && lock.state().workers.standstills == 0 && tryClaim()) {
    try {
      announceTask(task);
    } catch (...) {
      release(lock);
      throw;
    }
    return run(lock, task, false);
  }
  // All that may fail comes first, so that a refused task leaves no trace.
  leaseMemory(lock, task);
  if (!task.isReady()) task.as<Wait>()->mark->waiters.push_back(handle);
  if (!task.isReady() && task.as<Wait>()->word) lock.state().wordWaiters.insert(handle);
  startWorker(lock);
  std::list<Task> added;
  announceTask(added.emplace_back(std::move(task)));
  tasks_.splice(tasks_.end(), added);
  queueWasLong_ = queueWasLong_ || tasks_.size() >= kLongQueue;
  refreshState(lock);
  // The inline run that was ahead of it takes no lock, and may have ended unseen.
  if (tasks_.size() == 1) wakeWorker(lock);
}

std::shared_ptr<Mark> Stream::markEnd(Lock& lock) {
  // A loop of synchronises that time out must not grow the queue.
  if (!tasks_.empty() && tasks_.back().as<Record>() != nullptr) return tasks_.back().as<Record>()->mark;
  auto mark = std::make_shared<Mark>();
  enqueue(lock, {thisThread.call, Record{mark}});
  return mark;
}

void Stream::reach(const Lock& lock, Mark& mark) const {
  mark.followsFault = fault_.has_value();
  mark.time = Clock::now();
  reachMark(lock, mark);
}

void Stream::dropQueued(Lock& lock) {
  for (const Task& task : tasks_) {
    if (const auto* record = task.as<Record>()) reach(lock, *record->mark);
  }
  tasks_.clear();
  ++drops_;
  refreshState(lock);
  wakeWorker(lock);
  lock.announce();
}

// The stream has been claimed.
void Stream::run(Lock& lock, const Task& queued, bool onWorker) {
  backends::Report report;
  std::optional<Task> replacement;
  Leases mappings;
  const FoothillStatus status = backends::reported(&report, [&] {
    replacement = replacementOf(queued);
    mappings = holdMappings(lock, replacement ? *replacement : queued);
  });
  const Task& task = replacement ? *replacement : queued;
  running_ = &task;
  if (status != FOOTHILL_OK) {
    noteFault(lock, {task.call, status, report});
  } else if (!queued.onlyIf || queued.onlyIf->isTaken()) {
    {
      std::optional<workers::UsingBackend> busy;
      if (onWorker) busy.emplace(lock);
      runBackendShare(lock, task);
      if (task.as<CompiledKernel>() != nullptr) runKernel(lock, task);
    }
    runHostShare(lock, task);
  }
  tell(&Observer::ended, lock, id, task);
  release(lock);
}

void Stream::runBackendShare(Lock& lock, const Task& task) {
  tell(&Observer::starting, lock, task);
  const bool isWork = task.isBackendWork();
  if (!isWork && queue_ == nullptr) return;
  backends::Report report;
  const FoothillStatus status = lock.without([&]() noexcept { return task.runOnBackend(queue_, &report); });
  if (status != FOOTHILL_OK) noteFault(lock, {isWork ? task.call : "earlier work on the stream", status, report});
  const Launch* launch = task.as<Launch>();
  if (status != FOOTHILL_OK || launch == nullptr || launch->executor->planned().graph().complaint() == nullptr) return;
  const PlannedCall& planned = launch->executor->planned();
  if (lock.without([&]() noexcept { return planned.foundCauseForComplaint(queue_, launch->workspace); })) {
    tell(&Observer::foundWrongContents, lock, task, planned.graph().complaint());
  }
}

void Stream::runKernel(Lock& lock, const Task& task) {
  const CompiledKernel& kernel = *task.as<CompiledKernel>();
  const KernelTurn turn{id, task.position};
  backends::Report report;
  const FoothillStatus status = lock.without([&]() noexcept {
    return backends::traceBeside(queue_, task.call, kernel.details, &report, [&] { kernel.run(turn); });
  });
  if (status != FOOTHILL_OK) noteFault(lock, {task.call, status, report});
}

void Stream::runHostShare(Lock& lock, const Task& task) {
  backends::Report report;
  FoothillStatus status = FOOTHILL_OK;
  if (const auto* record = task.as<Record>()) {
    reach(lock, *record->mark);
  } else if (task.as<WordWrite>() != nullptr) {
    wakeWorkersOf(lock, lock.state().wordWaiters);
  } else if (const auto* host = task.as<HostFunction>()) {
    status = lock.without([&]() noexcept { return callHolding(handle, host->function, host->argument, &report); });
  } else if (const auto* callback = task.as<Callback>()) {
    status = backends::reported(&report, [&] { handToSubscriber(lock, *this, *callback); });
  } else if (const auto* exchange = task.as<Exchange>(); exchange != nullptr && exchange->attempt) {
    status = keepAttempting(lock, *exchange, &report);
  } else if (exchange != nullptr) {
    status = lock.without(
        [&]() noexcept { return backends::traceBeside(queue_, task.call, exchange->details, &report, exchange->run); });
  }
  if (status != FOOTHILL_OK) noteFault(lock, {task.call, status, report});
}

// Between attempts it holds nothing, so it delays no exit, fork or standstill.
FoothillStatus Stream::keepAttempting(Lock& lock, const Exchange& exchange, FoothillReport* report) {
  const Clock::time_point start = Clock::now();
  State& state = lock.state();
  for (const uint64_t drops = drops_; drops == drops_;) {
    if (workers::paused(lock)) {
      lock.sleep(wake_, {});
      continue;
    }
    Clock::duration pause{};
    {
      const workers::UsingBackend busy(lock);
      ++state.workers.blockingTasks;
      const FoothillStatus status = lock.without([&]() noexcept {
        return backends::reported(report, [&] { pause = exchange.attempt(Clock::now() - start); });
      });
      if (--state.workers.blockingTasks == 0 && state.workers.standstills > 0) lock.announce();
      if (status != FOOTHILL_OK || pause == Errand::kDone) return status;
    }
    if (state.errandSeconds > 0 && Clock::now() - start >= std::chrono::seconds(state.errandSeconds)) {
      return backends::explain(report, FOOTHILL_FAULT, "it still waited when aclrtSetOpExecuteTimeOut's time ran out");
    }
    if (drops == drops_) lock.sleep(wake_, Clock::now() + pause);
  }
  return FOOTHILL_OK;
}

void Stream::startWorker(const Lock& /*lock*/) {
  if (hasWorker_) return;
  workers::prepareForExit();
  StreamRef self = streams.find(handle);
  if (!self) fail(ACL_ERROR_RT_INVALID_HANDLE, "stream {} was destroyed during the call", id);
  try {
    startThread([self = std::move(self)] { self->drain(); });
  } catch (const std::system_error& error) {
    fail(ACL_ERROR_RT_NO_STREAM_RESOURCE, "no thread could be started for the stream's queue: {}", error.what());
  }
  hasWorker_ = true;
}

void Stream::giveUpWaiting(Lock& lock, const Fault& fault) {
  // Others may share the mark, so it is not reached.
  std::get<Wait>(tasks_.front().work).mark = nullptr;
  noteFault(lock, fault);
}

// Any kernel, copy or other process may change the word, and only aclrtValueWrite tells of it.
void Stream::pollWord(Lock& lock) {
  const Task& task = tasks_.front();
  const std::shared_ptr<Mark> mark = task.as<Wait>()->mark;
  const WordCondition condition = task.as<Wait>()->word.value();
  const char* const call = task.call;
  uint64_t word = 0;
  const FoothillCopy read{FOOTHILL_COPY_DEVICE_TO_HOST, std::bit_cast<uint64_t>(&word), condition.address, 8, 8, 8, 1};
  backends::Report report;
  Leases held;  // the task may be dropped meanwhile
  FoothillStatus status = backends::reported(&report, [&] {
    held = holdMappings(lock, task);
    held.insert(held.end(), task.leases.begin(), task.leases.end());
    if (condition.read) word = condition.read();
  });
  if (status == FOOTHILL_OK && !condition.read) {
    const workers::UsingBackend busy(lock);
    status = lock.without(
        [&]() noexcept { return backends::active().copy(backends::active().self, nullptr, &read, &report); });
  }
  lock.announce();
  if (tasks_.empty()) return;
  if (status != FOOTHILL_OK) return giveUpWaiting(lock, {call, status, report});
  if (!condition.holdsFor(word)) return;
  tell(&Observer::valueArrived, lock, *mark);
  reachMark(lock, *mark);
}

// Claims the stream once its first task can run. False if there is none.
bool Stream::awaitTurn(Lock& lock) {
  constexpr std::chrono::microseconds kLongestPause{2000};
  std::chrono::microseconds pause{20};
  Deadline limit;
  while (!tasks_.empty()) {
    const Task& first = tasks_.front();
    if (workers::paused(lock) || first.isReady()) {
      if (!workers::paused(lock) && tryClaim()) return true;
      lock.sleep(wake_, {});
    } else if (first.as<Wait>()->word) {
      pollWord(lock);
      if (!tasks_.empty() && !tasks_.front().isReady()) lock.sleep(wake_, Clock::now() + pause);
      pause = std::min(2 * pause, kLongestPause);
    } else if (limit && Clock::now() >= *limit) {
      Fault fault{first.call, FOOTHILL_FAILED, {}, true};
      backends::explain(&fault.report, FOOTHILL_FAILED, "no record came within the wait's timeout");
      giveUpWaiting(lock, fault);
    } else {
      const uint32_t seconds = first.as<Wait>()->seconds;
      if (!limit && seconds > 0) limit = Clock::now() + std::chrono::seconds(seconds);
      lock.sleep(wake_, limit);
    }
  }
  return false;
}

void Stream::drain() {
  Lock lock;
  while (true) {
    // Before the last task, since that is often a synchronise's.
    if (tasks_.size() <= 1 && std::exchange(queueWasLong_, false)) {
      lock.without([]() noexcept { return returnFreeHeapToSystem(), true; });
    }
    if (!awaitTurn(lock)) break;
    const Task task = std::move(tasks_.front());
    tasks_.pop_front();
    run(lock, task, true);
  }
  hasWorker_ = false;
}

void Stream::forgetWorker(const Lock& /*lock*/) {
  hasWorker_ = false;
  new (&wake_) std::condition_variable;
}

void Stream::forgetRunningTask(const Lock& lock) {
  if (running_ != nullptr && running_->as<Record>() != nullptr) reach(lock, *running_->as<Record>()->mark);
  release(lock);
}

void Stream::restartWorker(const Lock& lock) {
  if (!tasks_.empty()) startWorker(lock);
  wakeWorker(lock);
}

}  // namespace foothill::runtime
