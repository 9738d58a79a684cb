#include "runtime/stream.h"

#include <system_error>
#include <thread>

#include "backends/select.h"
#include "backends/trace/backend.h"
#include "runtime/callbacks.h"
#include "runtime/device.h"
#include "runtime/observer.h"
#include "runtime/this_thread.h"
#include "runtime/workers.h"

namespace foothill::runtime {

Stream::Stream(ContextRef context, int32_t id, bool persistent)
    : context(std::move(context)), contextHandle(this->context.handle()), id(id), persistent(persistent) {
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

void Stream::refreshState(const Lock& /*lock*/) {
  if (!tasks_.empty() || fault_ || capture_ || context->stoppedBy || persistent || queue_ != nullptr ||
      observer != nullptr) {
    state_ |= kUnderLock;
  } else {
    state_ &= ~kUnderLock;
  }
}

void Stream::release(const Lock& lock) {
  running_ = nullptr;
  refreshState(lock);
  state_ &= ~kBusy;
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
  refreshState(lock);
}

void Stream::enqueue(Lock& lock, Task task) {
  if (const auto* record = task.as<Record>()) record->mark->stream = handle;
  task.position = ++enqueued_;
  tell(&Observer::enqueued, lock, *this, task);
  if (tasks_.empty() && task.isReady() && !task.holdsUpForHost() && task.as<Exchange>() == nullptr && tryClaim()) {
    runBackendShare(lock, task);
    runHostShare(lock, task);
    release(lock);
    return;
  }
  task.leaseMemory(lock);
  startWorker(lock);
  tasks_.push_back(std::move(task));
  refreshState(lock);
  lock.announce();
}

std::shared_ptr<Mark> Stream::markEnd(Lock& lock) {
  // A loop of synchronises that time out must not grow the queue.
  if (!tasks_.empty() && tasks_.back().as<Record>() != nullptr) return tasks_.back().as<Record>()->mark;
  auto mark = std::make_shared<Mark>();
  enqueue(lock, {thisThread.call, Record{mark}});
  return mark;
}

void Stream::reach(Mark& mark) const {
  mark.reached = true;
  mark.followsFault = fault_.has_value();
  mark.time = Clock::now();
}

void Stream::dropQueued(Lock& lock) {
  for (const Task& task : tasks_) {
    if (const auto* record = task.as<Record>()) reach(*record->mark);
  }
  tasks_.clear();
  refreshState(lock);
  lock.announce();
}

void Stream::runBackendShare(Lock& lock, const Task& task) {
  running_ = &task;
  tell(&Observer::starting, lock, task);
  const bool isWork = task.as<Launch>() != nullptr || task.as<FoothillCopy>() != nullptr || task.as<Fill>() != nullptr;
  if (!isWork && queue_ == nullptr) return;
  backends::Report report;
  const FoothillStatus status = lock.without([&]() noexcept { return task.runOnBackend(queue_, &report); });
  if (status != FOOTHILL_OK) noteFault(lock, {isWork ? task.call : "earlier work on the stream", status, report});
}

void Stream::runHostShare(Lock& lock, const Task& task) {
  backends::Report report;
  FoothillStatus status = FOOTHILL_OK;
  if (const auto* record = task.as<Record>()) {
    reach(*record->mark);
  } else if (const auto* host = task.as<HostFunction>()) {
    status = lock.without([&]() noexcept { return callHolding(handle, host->function, host->argument, &report); });
  } else if (const auto* callback = task.as<Callback>()) {
    status = backends::reported(&report, [&] { handToSubscriber(lock, *this, *callback); });
  } else if (const auto* exchange = task.as<Exchange>()) {
    status = lock.without(
        [&]() noexcept { return backends::traceBeside(queue_, task.call, exchange->details, &report, exchange->run); });
  }
  if (status != FOOTHILL_OK) noteFault(lock, {task.call, status, report});
  tell(&Observer::ended, lock, *this, task);
}

void Stream::startWorker(const Lock& /*lock*/) {
  if (hasWorker_) return;
  workers::prepareForExit();
  StreamRef self = streams.find(handle);
  if (!self) fail(ACL_ERROR_RT_INVALID_HANDLE, "stream {} was destroyed during the call", id);
  try {
    std::thread([self = std::move(self)] { self->drain(); }).detach();
  } catch (const std::system_error& error) {
    fail(ACL_ERROR_RT_NO_STREAM_RESOURCE, "no thread could be started for the stream's queue: {}", error.what());
  }
  hasWorker_ = true;
}

void Stream::drain() {
  Lock lock;
  while (true) {
    lock.waitUntil(
        [&] { return tasks_.empty() || (!workers::paused(lock) && tasks_.front().isReady() && tryClaim()); });
    if (tasks_.empty()) break;
    const Task task = std::move(tasks_.front());
    tasks_.pop_front();
    {
      const workers::UsingBackend busy(lock);
      runBackendShare(lock, task);
    }
    if (task.holdsUpForHost()) lock.announce();
    runHostShare(lock, task);
    release(lock);
  }
  hasWorker_ = false;
}

void Stream::forgetThreads(const Lock& lock) {
  if (running_ != nullptr && running_->as<Record>() != nullptr) reach(*running_->as<Record>()->mark);
  hasWorker_ = false;
  release(lock);
}

void Stream::restartWorker(const Lock& lock) {
  if (!tasks_.empty()) startWorker(lock);
}

}  // namespace foothill::runtime
