#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <optional>

#include "base/busy.h"

namespace foothill::runtime {

struct State;

using Clock = std::chrono::steady_clock;
using Deadline = std::optional<Clock::time_point>;

// ACL's timeouts are milliseconds, or -1 for none. Refuses others with `status`.
Deadline deadlineAfter(int32_t timeout, int32_t status);

// Holds the one mutex over the State, and over contexts, queues, events and captures. It is never held while
// a kernel, a copy or a callback runs. Functions that need it take a Lock.
class Lock {
 public:
  Lock();

  State& state() const;

  // False if the deadline came first.
  template <class Condition>
  bool waitUntil(Condition holds, Deadline deadline = {}) {
    return waitOn(changes(), holds, deadline);
  }
  // After any change that a waitUntil may be waiting for.
  void announce() const { changes().notify_all(); }

  // As waitUntil for a mark's flag, but the end of each task ahead of the mark does not wake it.
  bool waitForMark(const bool& reached, Deadline deadline = {}) {
    return waitOn(
        marks(), [&] { return reached; }, deadline);
  }
  void announceMark() const {
    marks().notify_all();
    announce();
  }

  // For a thread that has a condition variable to itself. It may return early.
  void sleep(std::condition_variable& wake, Deadline deadline) {
    deadline ? static_cast<void>(wake.wait_until(held_, *deadline)) : wake.wait(held_);
  }

  template <class Body>
  auto without(Body body) {
    static_assert(noexcept(body()));
    held_.unlock();
    const auto result = body();
    held_.lock();
    return result;
  }

  // For the child of a fork, where the threads that were waiting do not exist.
  void forgetWaiters() const;

 private:
  static std::condition_variable& changes();
  static std::condition_variable& marks();

  template <class Condition>
  bool waitOn(std::condition_variable& news, Condition holds, Deadline deadline) {
    if (deadline) return news.wait_until(held_, *deadline, holds);
    news.wait(held_, holds);
    return true;
  }

  Busy busy_;
  std::unique_lock<std::mutex> held_;
};

}  // namespace foothill::runtime
