#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <filesystem>
#include <thread>

#include "tests/conformance/runtime/limits.h"

namespace foothill::test {
namespace {

// The child of a threaded process may not start threads under qemu or ThreadSanitizer, and may inherit
// AddressSanitizer's allocator locked.
void skipUnlessThreadedForksWork() {
  if (isSanitized()) skipTest("Sanitizers do not survive such a fork.");
  if (isEmulated()) skipTest("The emulator cannot start threads after a fork.");
}

void expectInFork(const std::function<bool()>& holds) {
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    try {
      _exit(holds() ? 0 : 1);
    } catch (const testing::AssertionException&) {
      _exit(2);
    }
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

TEST(Fork, TheChildComputesLargeTensorsWithItsOwnCopyOfMemory) {
  constexpr int64_t kCount = 1 << 19;
  const Floats x(Values(kCount, 2));
  const aclTensor* tensor = x;
  Call square(OP(InplaceMul), {tensor, tensor});
  MUST(square.prepare());
  square.makeRepeatable();
  const auto squareAndRead = [&] {
    MUST(square.launch());
    MUST(aclrtSynchronizeStream(testStream()));
    return readFloats(static_cast<float*>(x.data()) + kCount - 1, 1)[0];
  };
  EXPECT_EQ(squareAndRead(), 4);
  expectInFork([&] { return squareAndRead() == 16 && squareAndRead() == 256; });
  EXPECT_EQ(squareAndRead(), 16);
}

// vLLM forks its engine after it has asked for the devices.
TEST(Fork, AChildHasAllThreadsIfItsParentNeverUsedThem) {
  skipUnlessThreadedForksWork();
  inChild({"FOOTHILL_BACKEND=cpu", "FOOTHILL_NUM_THREADS=2"}, [] {
    openDevice();
    const auto threadsAfterALargeCall = [] {
      const Floats x(Values(1 << 19, 2));
      const Lane lane;
      lane.mul(x, x, x);
      lane.synchronize();
      return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
    };
    int ends[2];
    ASSERT_EQ(pipe(ends), 0);
    expectInFork([&] {
      const auto count = static_cast<char>(threadsAfterALargeCall());
      return write(ends[1], &count, 1) == 1;
    });
    char inFork = 0;
    ASSERT_EQ(read(ends[0], &inFork, 1), 1);
    EXPECT_EQ(inFork, threadsAfterALargeCall());
  });
}

TEST(Fork, TheChildGoesOnWithQueuedWork) {
  skipUnlessThreadedForksWork();
  const Floats x{2};
  const Floats y{3};
  const Lane inCallback;
  const Lane waiting;
  const Event go = Event::withFlag();
  Gate gate(inCallback);
  gate.waitUntilEntered();
  inCallback.mul(x, x, x);
  MUST(aclrtStreamWaitEvent(waiting, go));
  waiting.mul(y, y, y);
  const auto finishes = [&] {
    MUST(aclrtRecordEvent(go, nullptr));
    MUST(aclrtSynchronizeDevice());
    return x.read() == Values{4} && y.read() == Values{9};
  };
  expectInFork(finishes);
  gate.open();
  EXPECT_TRUE(finishes());
}

TEST(Fork, IsSafeWhileOtherThreadsAreInTheLibrary) {
  skipUnlessThreadedForksWork();
  const Lane shared;
  std::atomic<bool> stop = false;
  auto busy = std::async(std::launch::async, [&] {
    MUST(aclrtSetDevice(0));
    while (!stop) {
      const Floats x{1};
      shared.mul(x, x, x);
      MUST(aclrtLaunchHostFunc(
          shared, [](void*) {}, nullptr));
      shared.mul(x, x, x);
      shared.synchronize();
    }
  });
  for (int round = 0; round < 10; ++round) {
    expectInFork([&] {
      const Floats x{3};
      shared.mul(x, x, x);
      shared.synchronize();
      return x.read() == Values{9};
    });
  }
  stop = true;
  busy.get();
}

TEST(Fork, IsSafeAfterAStartThatFailedHalfWay) {
  inChild({"FOOTHILL_CHECK=1", "FOOTHILL_TRACE=/no/such/folder/trace.json", "ASCEND_GLOBAL_LOG_LEVEL=4"}, [] {
    alarm(60);
    for (int attempt = 0; attempt < 3; ++attempt) EXPECT_FAILS(aclInit(nullptr), ACL_ERROR_INVALID_PARAM, "TRACE");
    expectInFork([] { return aclrtSetDevice(0) == ACL_ERROR_INVALID_PARAM; });
  });
}

TEST(Exit, QueuedWorkIsLeftBehind) {
  inChild({}, [] {
    openDevice();
    const Floats x(Values(256, 1));
    const Lane busy;
    const Lane waiting;
    const Lane inCallback;
    const Event never = Event::withFlag();
    MUST(aclrtStreamWaitEvent(waiting, never));
    const Gate shut(inCallback);
    Gate start(busy);
    for (int launch = 0; launch < 2000; ++launch) busy.mul(x, x, x);
    start.open();
    std::exit(0);
  });
}

TEST(Exit, AHandlerOfTheProgramCanStillFinishQueuedWork) {
  inChild(
      {},
      [] {
        static aclrtEvent go = nullptr;
        // Registered first, so it runs after the library's own.
        std::atexit([] {
          aclrtRecordEvent(go, testStream());
          aclrtSynchronizeStream(nullptr);
        });
        openDevice();
        MUST(aclrtCreateEventWithFlag(&go, ACL_EVENT_SYNC));
        MUST(aclrtStreamWaitEvent(nullptr, go));
        MUST(aclrtLaunchHostFunc(
            nullptr, [](void*) { std::puts("reached"); }, nullptr));
      },
      [](const ChildResult& result) {
        EXPECT_EQ(result.exitStatus, 0) << result.errors;
        expectMentions(result.output, {"reached"});
      });
}

TEST(Exit, FromASignalHandlerEndsTheProcessWhereverItStrikes) {
  skipUnlessThreadedForksWork();
  for (int round = 0; round < 12; ++round) {
    inChild({"ASCEND_GLOBAL_LOG_LEVEL=4"}, [&] {
      alarm(30);
      openDevice();
      static void* kept = nullptr;
      MUST(aclrtMalloc(&kept, 8, kAnyPages));
      std::atexit([] { aclrtSynchronizeStream(nullptr), aclrtFree(kept); });
      MUST(aclrtLaunchHostFunc(
          nullptr, [](void*) {}, nullptr));
      const Event event;
      std::signal(SIGVTALRM, [](int /*number*/) { std::exit(0); });  // NOLINT(bugprone-signal-handler)
      const itimerval soon{{}, {0, 1000 + 500 * round}};
      setitimer(ITIMER_VIRTUAL, &soon, nullptr);
      // These take the runtime's lock but call no malloc, which no exit handler could safely interrupt.
      for (int32_t device = 0;;) aclrtGetDevice(&device), aclrtSynchronizeEvent(event);
    });
  }
}

}  // namespace
}  // namespace foothill::test
