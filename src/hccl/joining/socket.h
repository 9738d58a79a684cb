#pragma once

#include <poll.h>

#include <span>
#include <string>
#include <utility>

#include "runtime/state/lock.h"

namespace foothill::hccl {

using runtime::Clock;

// A loopback endpoint stands for a Unix socket, since only there does the system tell whose the other end is. Its name
// holds the user and the port.
struct Endpoint {
  std::string host;  // numeric
  uint64_t port = 0;
};
std::string describe(const Endpoint& endpoint);

// It never blocks. No forked child keeps it open, so the other end sees it close when this process dies. On loopback
// the other end is always a process of the same user.
class Socket {
 public:
  Socket() = default;
  Socket(Socket&& other) noexcept : descriptor_(other.release()) {}
  Socket& operator=(Socket&& other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    return *this;
  }
  ~Socket();

  // Port 0 is replaced by a free one.
  static Socket listenOn(Endpoint& endpoint);
  // Not open, with errno set, if nobody answers.
  static Socket connectTo(const Endpoint& endpoint, Clock::time_point deadline);
  // Not open, with errno set, if there is no caller or it is another user.
  Socket accept() const;

  bool isOpen() const { return descriptor_ >= 0; }
  pollfd watchFor(short events) const { return {descriptor_, events, 0}; }
  bool becomesReady(short events, Clock::time_point deadline) const;
  int descriptor() const { return descriptor_; }
  // The caller must close the descriptor.
  int release() { return std::exchange(descriptor_, -1); }
  // Wakes any thread that waits on it.
  void shutDown() const;

 private:
  template <class Open>
  static Socket opened(Open open);
  static Socket ofFamily(int family);

  int descriptor_ = -1;
};

// False if the deadline came first.
bool anyBecomesReady(std::span<pollfd> entries, Clock::time_point deadline);

// From the system's generator.
uint64_t randomWord();

}  // namespace foothill::hccl
