#include "triton/run/guard.h"

#include <csetjmp>
#include <csignal>
#include <utility>

namespace foothill::triton {
namespace {

constexpr int kCrashSignals[] = {SIGSEGV, SIGBUS};
struct sigaction earlierActions[std::size(kCrashSignals)];

constinit thread_local sigjmp_buf* escape = nullptr;
constinit thread_local int caught = 0;

void onCrash(int number, siginfo_t* info, void* context) {
  // A handler that was installed later, such as Python's, passes a crash on by raising it again.
  if (escape != nullptr && (info->si_code > 0 || info->si_code == SI_TKILL)) {
    caught = number;
    siglongjmp(*escape, 1);
  }
  const struct sigaction& earlier = earlierActions[number == kCrashSignals[0] ? 0 : 1];
  if (earlier.sa_handler == SIG_DFL || earlier.sa_handler == SIG_IGN) {
    sigaction(number, &earlier, nullptr);
    if (info->si_code <= 0) raise(number);
  } else if ((earlier.sa_flags & SA_SIGINFO) != 0) {
    earlier.sa_sigaction(number, info, context);
  } else {
    earlier.sa_handler(number);
  }
}

bool catchCrashes() {
  struct sigaction action = {};
  action.sa_sigaction = onCrash;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (size_t index = 0; index < std::size(kCrashSignals); ++index) {
    sigaction(kCrashSignals[index], &action, &earlierActions[index]);
  }
  return true;
}

}  // namespace

bool crashes(FunctionRef<void()> body) {
  [[maybe_unused]] static const bool kInstalled = catchCrashes();
  sigjmp_buf here;
  // Saving the signal mask would cost every launch a system call.
  if (sigsetjmp(here, 0) == 0) {
    escape = &here;
    body();
  }
  escape = nullptr;
  if (caught != 0) {
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, caught);
    pthread_sigmask(SIG_UNBLOCK, &blocked, nullptr);
  }
  return std::exchange(caught, 0) != 0;
}

void abandonBody() { siglongjmp(*escape, 1); }

}  // namespace foothill::triton
