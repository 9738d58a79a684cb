#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <optional>

namespace foothill::runtime {

using Clock = std::chrono::steady_clock;
using Deadline = std::optional<Clock::time_point>;

// ACL's timeouts are milliseconds, or -1 for none. Refuses others with `status`.
Deadline deadlineAfter(int32_t timeout, int32_t status);

// Holds the one mutex over devices, contexts, queues, events, captures and the memory table. It is never held while
// a kernel, a copy or a callback runs. Functions that need it take a Lock.
class Lock {
 public:
  Lock();

  // False if the deadline came first.
  template <class Condition>
  bool waitUntil(Condition holds, Deadline deadline = {}) {
    if (deadline) return changes().wait_until(held_, *deadline, holds);
    changes().wait(held_, holds);
    return true;
  }
  // After any change that a waitUntil may be waiting for.
  void announce() const { changes().notify_all(); }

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

  std::unique_lock<std::mutex> held_;
};

}  // namespace foothill::runtime
