#include <sys/wait.h>
#include <unistd.h>

#include <cmath>
#include <csignal>
#include <cstring>

#include "tests/check/findings.h"
#include "tests/support/process.h"

namespace foothill::test {

namespace {

constexpr const char* kHostPointer = "host pointer as device memory";
constexpr const char* kOutOfBounds = "out of bounds";

void squareInPlace(const std::shared_ptr<aclTensor>& tensor) { Lane().mul(tensor.get(), tensor.get(), tensor.get()); }

// Launches a Mul with the workspace that `choose` makes of the size asked for.
void launchWith(const std::function<std::pair<void*, uint64_t>(uint64_t)>& choose) {
  const Floats x{1};
  uint64_t size = 0;
  aclOpExecutor* executor = nullptr;
  MUST(aclnnMulGetWorkspaceSize(x, x, x, &size, &executor));
  const auto [workspace, claimed] = choose(size);
  aclnnMul(workspace, claimed, executor, nullptr);
}

void* allocate(size_t bytes) {
  void* memory = nullptr;
  MUST(aclrtMalloc(&memory, bytes, kAnyPages));
  return memory;
}

TEST(Addresses, AHostPointerAsDeviceMemory) {
  alignas(32) static float host[1024];
  expectFinding(kHostPointer, {"aclnnMul: self is ordinary host memory", "8 bytes"},
                [] { squareInPlace(floatsAt(host, 2)); });
  expectFinding(kHostPointer, {"pinned allocation 1", "allocated by aclrtMallocHost"},
                [] { squareInPlace(floatsAt(pinnedFloats(2).get(), 2)); });
  expectFinding(kHostPointer, {"workspace"}, [] { launchWith([](uint64_t size) { return std::pair(host, size); }); });
  expectFinding(kHostPointer, {"aclrtMemcpy: dst"}, [] { aclrtMemcpy(host, 4, host + 1, 4, kToDevice); });
  expectFinding(kHostPointer, {"aclrtMemset: devPtr"}, [] { aclrtMemset(host, 4, 0, 4); });
}

TEST(Addresses, HostCodeDereferencingADevicePointer) {
  expectFinding("device pointer dereferenced", {"byte 4 of device allocation 1", "allocated by aclrtMalloc"},
                [] { static_cast<volatile float*>(allocate(8))[1] = 1; });
  expectFinding("device pointer dereferenced", {"mapping 1"}, [] {
    Reservation pool(1);
    pool.map(0);
    _exit(*static_cast<volatile char*>(pool.at(0)));
  });
}

TEST(Addresses, OtherSegmentationFaultsGoToTheEarlierHandler) {
  inChild(
      {"FOOTHILL_CHECK=1"},
      [] {
        std::signal(SIGSEGV, [](int /*number*/) { _exit(42); });
        openDevice();
        static const char kReadOnly[] = "x";
        *const_cast<volatile char*>(kReadOnly) = 'y';
      },
      [](const ChildResult& result) { EXPECT_EQ(result.exitStatus, 42) << result.errors; });
}

TEST(Addresses, AViewThatLeavesItsAllocation) {
  expectFinding(kOutOfBounds, {"aclnnMul: self", "16 bytes needed, 8 allocated", "allocated by aclrtMalloc"},
                [] { squareInPlace(floatsAt(allocate(8), 4)); });
  expectFinding(kOutOfBounds, {"52 bytes needed, 16 allocated"},
                [] { squareInPlace(floatsAt(allocate(16), 4, 0, sizeof(float))); });
  expectFinding(kOutOfBounds, {"device allocation 2", "8 allocated"}, [] {
    char* const neighbours[] = {static_cast<char*>(allocate(64)), static_cast<char*>(allocate(8)),
                                static_cast<char*>(allocate(64))};
    const int64_t wildOffset = (std::max(neighbours[0], neighbours[2]) - neighbours[1]) / 4;
    squareInPlace(floatsAt(neighbours[1], 2, wildOffset));
  });
  expectFinding(kOutOfBounds, {"begins 4 bytes before"},
                [] { squareInPlace(createTensor({.shape = {2}, .offset = -1, .data = allocate(8)})); });
  expectFinding(kOutOfBounds, {"2097184 bytes needed, 2097152 mapped"}, [] {
    Reservation pool(2);
    pool.map(0);
    squareInPlace(floatsAt(pool.at(1) - 32, 16));
  });
  expectFinding(kOutOfBounds, {"not mapped"}, [] {
    const Reservation pool(1);
    squareInPlace(floatsAt(pool.at(0), 2));
  });
}

TEST(Addresses, ACopyThatLeavesItsAllocation) {
  static char host[64];
  expectFinding(kOutOfBounds, {"dst", "16 bytes needed, 8 allocated"},
                [] { aclrtMemcpy(allocate(8), 16, host, 16, kToDevice); });
  expectFinding(kOutOfBounds, {"src", "9 bytes needed"}, [] { aclrtMemcpy(host, 64, allocate(8), 9, kToHost); });
  expectFinding(kOutOfBounds, {"destMax", "16 bytes needed"}, [] { aclrtMemcpy(allocate(8), 16, host, 8, kToDevice); });
  expectFinding(kOutOfBounds, {"maxCount"}, [] { aclrtMemset(allocate(8), 16, 0, 8); });
  expectFinding(kOutOfBounds, {"aclrtMemcpy2d", "20 bytes needed, 16 allocated"},
                [] { aclrtMemcpy2d(allocate(16), 16, host, 4, 4, 2, kToDevice); });
  expectFinding(kOutOfBounds, {"pinned allocation"},
                [] { aclrtMemcpyAsync(allocate(16), 16, pinnedFloats(2).get(), 16, kToDevice, nullptr); });
}

TEST(Addresses, ACopyOfTheWrongKind) {
  expectFinding("wrong copy direction", {"kind is ACL_MEMCPY_HOST_TO_DEVICE", "call for ACL_MEMCPY_DEVICE_TO_HOST"},
                [] {
                  float host = 0;
                  aclrtMemcpy(&host, 4, allocate(4), 4, kToDevice);
                });
}

TEST(Addresses, UsingOrFreeingWhatWasFreed) {
  const auto freed = [] {
    void* memory = allocate(8);
    MUST(aclrtFree(memory));
    allocate(8);
    return memory;
  };
  const Fragments history = {"allocated by aclrtMalloc", "freed by aclrtFree"};
  expectFinding("use after free", history, [&] { squareInPlace(floatsAt(freed(), 2)); });
  expectFinding("use after free", history, [&] { readFloats(freed(), 2); });
  expectFinding("bad free", history, [&] { aclrtFree(freed()); });
  expectFinding("use after free", {"host code", "freed by aclrtFreeHost"}, [] {
    void* pinned = nullptr;
    MUST(aclrtMallocHost(&pinned, 8));
    MUST(aclrtFreeHost(pinned));
    *static_cast<volatile char*>(pinned) = 1;
  });
}

TEST(Workspaces, OneThatIsMissingShortOrFreed) {
  expectFinding("short workspace", {"workspaceSize is 0", "asked for"},
                [] { launchWith([](uint64_t /*size*/) { return std::pair(nullptr, 0); }); });
  expectFinding("short workspace", {"workspace is null"},
                [] { launchWith([](uint64_t size) { return std::pair(nullptr, size); }); });
  expectFinding("short workspace", {"bytes needed, 1 allocated"},
                [] { launchWith([](uint64_t size) { return std::pair(allocate(1), size); }); });
  expectFinding("use after free", {"aclnnMul: workspace"},
                [] { launchWith([](uint64_t size) { return std::pair(DeviceBuffer(size).at(), size); }); });
}

TEST(Poison, FillsFreshMemoryAndEachWorkspace) {
  expectNoFinding([] {
    Reservation pool(1);
    pool.map(0);
    void* fresh = allocate(4);
    EXPECT_TRUE(std::isnan(readFloats(fresh, 1)[0]));
    MUST(aclrtFree(fresh));
    EXPECT_TRUE(std::isnan(readFloats(pool.at(1) - 4, 1)[0]));
    EXPECT_TRUE(std::isnan(*pinnedFloats(1)));

    const Floats x{1};
    const Lane lane;
    void* const kept = static_cast<char*>(lane.workspace()) + 508;
    writeFloats(kept, {1});
    lane.mul(x, x, x);
    lane.synchronize();
    EXPECT_TRUE(std::isnan(readFloats(kept, 1)[0]));
  });
}

TEST(Poison, IsNaNInEveryWidthAndNoIndex) {
  expectNoFinding([] {
    const DeviceBuffer fresh(8);
    EXPECT_EQ(fresh.read(), (std::vector<uint8_t>{0xF8, 0x7F, 0xF8, 0x7F, 0xF8, 0x7F, 0xF8, 0x7F}));
    for (const aclDataType dtype : {kI32, kI64}) {
      const auto index = createTensor({.dtype = dtype, .shape = {1}, .data = fresh.at()});
      Call call(OP(GatherV2), {f32({1, 2}), 0, static_cast<const aclTensor*>(index.get()), blank(kF32, {1})});
      MUST(call.prepare());
      MUST(call.launch());
      EXPECT_EQ(aclrtSynchronizeStream(testStream()), ACL_ERROR_RT_AICPU_EXCEPTION);
    }
  });
}

TEST(Addresses, MemoryOfAnotherDevice) {
  for (const int way : {0, 1, 2}) {
    for (const bool peers : {false, true}) {
      const Program program = [&] {
        MUST(aclrtSetDevice(1));
        const Floats far{2};
        openDevice();
        if (peers) MUST(aclrtDeviceEnablePeerAccess(1, 0));
        const auto pinned = pinnedFloats(1);
        const Lane lane;
        if (way == 0) lane.mul(far, far, far);
        if (way == 1) MUST(aclrtMemsetAsync(far.data(), 4, 0, 4, lane));
        if (way == 2) MUST(aclrtMemcpyAsync(pinned.get(), 4, far.data(), 4, kToHost, lane));
      };
      inChild(
          {"FOOTHILL_CHECK=1", "FOOTHILL_DEVICE_COUNT=2"}, [&] { openDevice(), program(); },
          [&](const ChildResult& result) {
            EXPECT_EQ(result.exitStatus, peers ? 0 : 86) << result.output << result.errors;
            if (!peers) expectMentions(result.errors, {"memory of another device", "on device 1", "is on device 0"});
          });
    }
  }
}

TEST(Addresses, MoreBlocksThanTheSystemHasMappings) {
  expectNoFinding([] {
    std::vector<void*> blocks(40000);
    for (void*& block : blocks) MUST(aclrtMallocHost(&block, 8));
    for (const size_t first : {0, 1}) {
      for (size_t index = first; index < blocks.size(); index += 2) MUST(aclrtFreeHost(blocks[index]));
    }
  });
}

TEST(Warnings, ADeviceUsedInAForkedChild) {
  for (const bool usesDevice : {false, true}) {
    const Program program = [&] {
      if (forkWhenIdle() == 0) _exit(usesDevice ? aclrtSetDevice(0) : 0);
      wait(nullptr);
    };
    usesDevice ? expectWarning("device used after fork", {"aclrtSetDevice"}, program) : expectNoFinding(program);
  }
}

TEST(Warnings, NeverChangeTheExitStatus) {
  expectWarning("leaked memory",
                {"memory\n  aclrtMalloc: 3 x device allocation never freed, with 72 bytes in all\n    #0",
                 "aclrtMallocHost: 1 x pinned allocation never freed, with 8 bytes"},
                [] {
                  void* pinned = nullptr;
                  MUST(aclrtMallocHost(&pinned, 8));
                  for (int count = 0; count < 3; ++count) allocate(24);
                });
  expectWarning("leaked descriptor", {"1 x aclIntArray never destroyed", "memory_test.cpp:"},
                [] { aclCreateIntArray(nullptr, 0); });
  expectWarning("unaligned data", {"self lies 4 bytes past a multiple of 32"}, [] {
    const Floats x{1, 2};
    squareInPlace(floatsAt(static_cast<float*>(x.data()) + 1, 1));
  });
  expectWarning("output overlaps itself", {"out has shape [2] and strides [0]"}, [] {
    const Floats x{1, 2};
    const Floats y{0};
    Lane().mul(x, x, floatsAt(y.data(), 2, 0, 0).get());
  });
  expectWarning("output overlaps an input", {"out shares some bytes with self"}, [] {
    const Floats x{1, 2, 3};
    const Floats two{2};
    Lane().mul(floatsAt(x.data(), 2).get(), two, floatsAt(x.data(), 2, 1).get());
  });
}

TEST(WarnMode, ReportsEachPlaceOnceSkipsWhatIsUnsafeAndGoesOn) {
  expectToGoOn({kOutOfBounds, "device pointer dereferenced", "missing synchronise", kOutOfBounds}, [] {
    const Floats x{2, 3};
    for (int repeat = 0; repeat < 3; ++repeat) squareInPlace(floatsAt(x.data(), 64));
    *static_cast<volatile float*>(x.data()) = 9;
    const Lane lane;
    lane.mul(x, x, x);
    EXPECT_EQ(x.read(), (Values{4, 9}));
    lane.synchronize();
    MUST(aclrtMemset(x.data(), 4096, 0, 4096));
    EXPECT_EQ(x.read(), (Values{4, 9}));
  });
}

TEST(Reports, AreTheSameOnEveryRunAndNameTheCaller) {
  std::string first;
  for (int run = 0; run < 3; ++run) {
    inChild(
        {"FOOTHILL_CHECK=1"},
        [] {
          openDevice();
          const Floats x{1};
          const Lane lane;
          lane.mul(x, x, x);
          readFloats(x.data(), 1);
        },
        [&](const ChildResult& result) {
          if (run == 0) first = result.errors;
          EXPECT_EQ(result.errors, first);
          EXPECT_TRUE(first.starts_with("foothill check: ")) << first;
          expectMentions(first, {"#0 foothill::test::readFloats("});
        });
  }
}

}  // namespace
}  // namespace foothill::test
