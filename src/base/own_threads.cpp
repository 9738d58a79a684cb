#include "base/own_threads.h"

#include <pthread.h>

#include <atomic>
#include <csignal>
#include <thread>

#include "base/fork.h"

namespace foothill {
namespace {

constinit std::atomic<int> ownThreads = 0;
constexpr ForkHandlers kForgetOwnThreads{.inChild = [] { ownThreads = 0; }};

// A new thread inherits the mask.
class AsynchronousSignalsBlocked {
 public:
  AsynchronousSignalsBlocked() {
    sigset_t blocked;
    sigemptyset(&blocked);
    for (const int number : {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGALRM, SIGUSR1, SIGUSR2}) sigaddset(&blocked, number);
    pthread_sigmask(SIG_BLOCK, &blocked, &before_);
  }
  AsynchronousSignalsBlocked(const AsynchronousSignalsBlocked&) = delete;
  ~AsynchronousSignalsBlocked() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_{};
};

}  // namespace

void startThread(std::function<void()> body) {
  atFork(Part::kOwnThreads, kForgetOwnThreads);
  const AsynchronousSignalsBlocked blocked;
  std::thread([body = std::move(body)] {
    ++ownThreads;
    body();
    --ownThreads;
  }).detach();
}

int ownThreadCount() { return ownThreads; }

}  // namespace foothill
