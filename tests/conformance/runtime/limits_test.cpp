// A limit of the system's gives a status or a slower path, never a signal or a lost call.
#include "tests/conformance/runtime/limits.h"

#include <chrono>
#include <ctime>
#include <thread>

namespace foothill::test {
namespace {

// Squares enough numbers for the work to be shared between threads.
class LargeSquare {
 public:
  void launch() const { lane_.mul(in_, in_, out_); }
  void expectDone() const {
    lane_.synchronize();
    EXPECT_TRUE(out_.read() == Values(kCount, 9));
  }

 private:
  static constexpr size_t kCount = 1 << 20;
  Floats in_{Values(kCount, 3)};
  Floats out_{Values(kCount)};
  Lane lane_;
};

TEST(Limits, WithNoRoomForAThreadTheCallerDoesAllTheWork) {
  if (isSanitized() || isEmulated()) skipTest("The tool would run out of address space first.");
  inChild({"FOOTHILL_BACKEND", "FOOTHILL_NUM_THREADS=7"}, [] {
    openDevice();
    const LargeSquare job;
    {
      const Limit limit(RLIMIT_AS, ProcessSize().mapped + (1 << 20));
      job.launch();
    }
    job.expectDone();
  });
}

TEST(Limits, WorkersStopSpinningOnceTheCallsStop) {
  inChild({"FOOTHILL_BACKEND", "FOOTHILL_NUM_THREADS=2"}, [] {
    openDevice();
    const LargeSquare job;
    job.launch();
    job.expectDone();
    pollUntil([] {
      const std::clock_t start = std::clock();
      std::this_thread::sleep_for(std::chrono::milliseconds(100));
      return std::clock() - start < CLOCKS_PER_SEC / 500;
    });
  });
}

TEST(Limits, PhysicalMemoryIsBoundByNeitherFileSizeNorDescriptors) {
  if (isEmulated()) skipTest("The emulator cannot duplicate a mapping.");
  for (const auto& row : {std::pair(RLIMIT_FSIZE, 1 << 16), std::pair(RLIMIT_NOFILE, 64)}) {
    inChild({"FOOTHILL_BACKEND", "FOOTHILL_CHECK", "FOOTHILL_TRACE"}, [&] {
      openDevice();
      const Limit limit(row.first, row.second);
      const Reservation pool(2);
      std::vector<aclrtDrvMemHandle> handles(100);
      for (aclrtDrvMemHandle& handle : handles) MUST(aclrtMallocPhysical(&handle, kGranule, &kDeviceZeroMemory, 0));
      EXPECT_TRUE(std::ifstream("/proc/self/statm").is_open());
      for (const size_t granule : {0, 1}) MUST(aclrtMapMem(pool.at(granule), kGranule, 0, handles.back(), 0));
      writeFloats(pool.at(0), {7});
      MUST(aclrtUnmapMem(pool.at(0)));
      for (aclrtDrvMemHandle handle : handles) MUST(aclrtFreePhysical(handle));
      EXPECT_EQ(readFloats(pool.at(1), 1), Values{7});
      MUST(aclrtUnmapMem(pool.at(1)));
    });
  }
}

TEST(Limits, ATraceEndsAtTheLargestFileAllowed) {
  const std::string path = testing::TempDir() + "limited" + std::to_string(isChildProcess() ? getppid() : getpid());
  inChild({"FOOTHILL_TRACE=" + path}, [] {
    openDevice();
    const Limit limit(RLIMIT_FSIZE, 4096);
    const Floats x{1};
    for (int copy = 0; copy < 100; ++copy) writeFloats(x.data(), {2});
    expectMentions(recentError(), {"FOOTHILL_TRACE ends early", "too large"});
  });
  unlink(path.c_str());
}

TEST(Limits, WithLittleAddressSpaceAnAllocationTakesOnlyWhatItNeeds) {
  if (isSanitized() || isEmulated()) skipTest("The tool would run out of address space first.");
  inChild({"FOOTHILL_BACKEND", "FOOTHILL_CHECK"}, [] {
    openDevice();
    const Limit limit(RLIMIT_AS, ProcessSize().mapped + (8 << 20));
    const DeviceBuffer fits(1 << 20);
    void* memory = nullptr;
    EXPECT_FAILS(aclrtMalloc(&memory, 16 << 20, kAnyPages), ACL_ERROR_RT_MEMORY_ALLOCATION, "would not map");
  });
}

TEST(Limits, ADrainedQueueAndADestroyedModelKeepLittleMemory) {
  if (isSanitized() || isEmulated()) skipTest("The tool keeps memory of its own.");
  for (const bool captured : {false, true}) {
    inChild({"FOOTHILL_BACKEND", "FOOTHILL_CHECK", "FOOTHILL_TRACE"}, [&] {
      constexpr int64_t kCalls = 20000;
      openDevice();
      const Floats x{1};
      const Lane lane;
      lane.mul(x, x, x);
      const int64_t before = ProcessSize().resident;
      Gate gate(lane);
      if (captured) MUST(aclmdlRICaptureBegin(lane, ACL_MODEL_RI_CAPTURE_MODE_RELAXED));
      for (int call = 0; call < kCalls; ++call) lane.mul(x, x, x);
      // This keeps the heap from simply shrinking at its end.
      const Values later(1 << 12);
      aclmdlRI model = nullptr;
      if (captured) MUST(aclmdlRICaptureEnd(lane, &model));
      if (captured) MUST(aclmdlRIDestroy(model));
      gate.open();
      MUST(aclrtLaunchHostFunc(
          lane, [](void*) {}, nullptr));
      lane.synchronize();
      pollUntil([&] { return (ProcessSize().resident - before) / kCalls < 2048; });
    });
  }
}

}  // namespace
}  // namespace foothill::test
