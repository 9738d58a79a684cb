// Sanitizers, Rust and Python's faulthandler give a thread a small stack for its signal handlers.
#include <sys/mman.h>
#include <unistd.h>

#include <bit>
#include <csignal>

#include "tests/check/findings.h"

namespace foothill::test {
namespace {

constexpr const char* kDereferenced = "device pointer dereferenced";
constexpr size_t kSmall = 8192;

// Leaves `room` bytes beside the kernel's frame, above a page that catches an overflow.
void useSignalStack(size_t room) {
  const size_t bytes = sysconf(_SC_MINSIGSTKSZ) + room;
  const size_t page = getpagesize();
  auto* memory =
      static_cast<char*>(mmap(nullptr, page + bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  ASSERT_EQ(mprotect(memory, page, PROT_NONE), 0);
  const stack_t stack{memory + page, 0, bytes};
  ASSERT_EQ(sigaltstack(&stack, nullptr), 0);
}

void handleOnSignalStack(int number, void (*handler)(int)) {
  struct sigaction action = {};
  action.sa_handler = handler;
  action.sa_flags = SA_ONSTACK;
  sigaction(number, &action, nullptr);
}

void touchDeviceMemory() {
  const Floats values{1};
  *static_cast<volatile float*>(values.data()) = 2;
}

TEST(SignalStacks, ASmallOneStillGetsTheReport) {
  expectFinding(kDereferenced, {"touches byte 0"}, [] {
    useSignalStack(kSmall);
    touchDeviceMemory();
  });
}

TEST(SignalStacks, TheEarlierHandlerKeepsItsStackAfterAReport) {
  inChild(
      {"FOOTHILL_CHECK=warn"},
      [] {
        useSignalStack(kSmall);
        handleOnSignalStack(SIGSEGV, [](int /*number*/) {
          stack_t stack{};
          sigaltstack(nullptr, &stack);
          _exit(stack.ss_flags == SS_ONSTACK ? 42 : 1);
        });
        openDevice();
        touchDeviceMemory();
        raise(SIGSEGV);
      },
      [](const ChildResult& result) {
        EXPECT_EQ(result.exitStatus, 42) << result.errors;
        expectMentions(result.errors, {kDereferenced});
      });
}

struct sigaction checkersAction;

// Passes the fault on, and then opens its page, as another thread might before the instruction is tried again.
void passOnAndOpen(int number, siginfo_t* info, void* context) {
  checkersAction.sa_sigaction(number, info, context);
  const uintptr_t page = std::bit_cast<uintptr_t>(info->si_addr) / getpagesize() * getpagesize();
  if (info->si_code > 0) mprotect(std::bit_cast<void*>(page), 1, PROT_READ | PROT_WRITE);
}

TEST(SignalStacks, AFaultWhosePageIsOpenedMeanwhileIsStillReportedAndLeavesThemInUse) {
  expectToGoOn({"missing synchronise"}, [] {
    useSignalStack(kSmall);
    struct sigaction action = {};
    action.sa_sigaction = passOnAndOpen;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    sigaction(SIGSEGV, &action, &checkersAction);
    const Floats values{1};
    const auto pinned = pinnedFloats(1);
    const Lane lane;
    MUST(aclrtMemcpyAsync(pinned.get(), 4, values.data(), 4, kToHost, lane));
    *static_cast<volatile float*>(pinned.get()) = 2;
    sigaction(SIGSEGV, nullptr, &action);
    EXPECT_NE(action.sa_flags & SA_ONSTACK, 0);
  });
}

TEST(SignalStacks, AMistakeMadeOnOneIsReported) {
  expectFinding(kDereferenced, {}, [] {
    useSignalStack(size_t{1} << 20);
    handleOnSignalStack(SIGUSR1, [](int /*number*/) { touchDeviceMemory(); });
    raise(SIGUSR1);
  });
}

}  // namespace
}  // namespace foothill::test
