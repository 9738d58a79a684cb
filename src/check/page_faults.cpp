#include "check/page_faults.h"

#include <sys/mman.h>
#include <unistd.h>

#include <bit>
#include <cerrno>
#include <csignal>
#include <cstring>

#include "backends/check/backend.h"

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

bool substitutePoisonedPage(FoothillAddress address) {
  const auto size = static_cast<uint64_t>(getpagesize());
  void* const page = std::bit_cast<void*>(address / size * size);
  if (mprotect(page, size, PROT_READ | PROT_WRITE) != 0) return false;
  std::memset(page, backends::kPoisonByte, size);
  return true;
}

}  // namespace foothill::check
