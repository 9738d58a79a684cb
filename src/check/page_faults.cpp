#include "check/page_faults.h"

#include <bit>
#include <cerrno>
#include <csignal>

namespace foothill::check {
namespace {

PageFaultHandler ownHandler = nullptr;
struct sigaction earlierAction;

void onSegmentationFault(int number, siginfo_t* info, void* context) {
  const int savedErrno = errno;
  const bool isFault = info->si_code > 0;  // and not sent by kill
  const bool handled = isFault && ownHandler(std::bit_cast<FoothillAddress>(info->si_addr));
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
