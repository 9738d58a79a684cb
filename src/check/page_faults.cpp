#include "check/page_faults.h"

#include <ucontext.h>

#include <bit>
#include <cerrno>
#include <csignal>
#include <utility>

namespace foothill::check {
namespace {

// Another thread's handler may turn the signal stacks back on before a fault has come again. Code that itself runs on
// such a stack never leaves it.
constexpr int kMostRepeats = 16;

PageFaultHandler ownHandler;
struct sigaction earlierAction;

bool liesOnSignalStack(const ucontext_t& context) {
  return std::bit_cast<uintptr_t>(&context) - std::bit_cast<uintptr_t>(context.uc_stack.ss_sp) <
         context.uc_stack.ss_size;
}

void useSignalStacks(bool uses) {
  struct sigaction action = {};
  sigaction(SIGSEGV, nullptr, &action);
  action.sa_flags = uses ? action.sa_flags | SA_ONSTACK : action.sa_flags & ~SA_ONSTACK;
  sigaction(SIGSEGV, &action, nullptr);
}

// A fault of this thread's that has been sent again.
struct Repeat {
  FoothillAddress address = 0;
  int count = 0;
};
constinit thread_local Repeat repeat;

// The signal arrives as the handler returns. The instruction itself might not fault again, since another thread may
// open its page.
void repeatOnOrdinaryStack(FoothillAddress address) {
  repeat = {address, repeat.count + 1};
  useSignalStacks(false);
  sigset_t blocked;
  sigemptyset(&blocked);
  sigaddset(&blocked, SIGSEGV);
  pthread_sigmask(SIG_BLOCK, &blocked, nullptr);
  raise(SIGSEGV);
}

// The earlier handler needs the thread's signal stack, to tell of a stack overflow, but that is too small for a report.
bool handleOnOrdinaryStack(FoothillAddress address, const ucontext_t& context) {
  if (liesOnSignalStack(context) && repeat.count < kMostRepeats) {
    repeatOnOrdinaryStack(address);
    return true;
  }
  if (std::exchange(repeat, {}).count > 0) useSignalStacks(true);
  return ownHandler.handle(address);
}

void onSegmentationFault(int number, siginfo_t* info, void* context) {
  const int savedErrno = errno;
  const bool isRepeat = info->si_code == SI_TKILL && repeat.count > 0;
  const bool isFault = isRepeat || info->si_code > 0;  // and not sent by kill
  const auto address = isRepeat ? repeat.address : std::bit_cast<FoothillAddress>(info->si_addr);
  const bool handled = (isRepeat || (isFault && ownHandler.covers(address))) &&
                       handleOnOrdinaryStack(address, *static_cast<ucontext_t*>(context));
  errno = savedErrno;
  if (handled) return;
  if (earlierAction.sa_handler == SIG_DFL || earlierAction.sa_handler == SIG_IGN) {
    sigaction(number, &earlierAction, nullptr);
    if (!isFault) raise(number);
  } else if ((earlierAction.sa_flags & SA_SIGINFO) != 0) {
    earlierAction.sa_sigaction(number, info, context);
  } else {
    earlierAction.sa_handler(number);
  }
}

}  // namespace

void catchPageFaults(PageFaultHandler handler) {
  ownHandler = handler;
  struct sigaction action = {};
  action.sa_sigaction = onSegmentationFault;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  sigaction(SIGSEGV, &action, &earlierAction);
}

}  // namespace foothill::check
