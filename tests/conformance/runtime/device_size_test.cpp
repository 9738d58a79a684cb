// How much a device holds, and how little of the machine its zeros take.
#include <aclnnop/aclnn_zero.h>

#include "tests/conformance/runtime/limits.h"

namespace foothill::test {
namespace {

constexpr size_t kMebibyte = size_t{1} << 20;

size_t totalDeviceBytes() {
  size_t free = 0;
  size_t total = 0;
  MUST(aclrtGetMemInfo(ACL_HBM_MEM, &free, &total));
  return total;
}

void zeroByOperator(void* data, size_t bytes) {
  uint64_t workspace = 0;
  aclOpExecutor* executor = nullptr;
  const auto tensor = floatsAt(data, static_cast<int64_t>(bytes / sizeof(float)));
  MUST(aclnnInplaceZeroGetWorkspaceSize(tensor.get(), &workspace, &executor));
  MUST(aclnnInplaceZero(nullptr, workspace, executor, nullptr));
  MUST(aclrtSynchronizeStream(nullptr));
}

void zeroByMemset(void* data, size_t bytes) { MUST(aclrtMemset(data, bytes, 0, bytes)); }

TEST(DeviceSize, TheDevicesTogetherLeaveRoomOnTheMachine) {
  for (const size_t devices : {1, 4}) {
    inChild({"FOOTHILL_BACKEND", "FOOTHILL_DEVICE_MEMORY", "FOOTHILL_DEVICE_COUNT=" + std::to_string(devices)}, [&] {
      openDevice();
      EXPECT_LE(devices * totalDeviceBytes(), static_cast<size_t>(sysconf(_SC_PHYS_PAGES)) * getpagesize() / 4 * 3);
    });
  }
}

TEST(DeviceSize, IsSetAsPeopleWriteSizesUpToTheChips) {
  const struct {
    std::string size;
    std::string chip;
    size_t mebibytes;
  } cases[] = {
      {"8G", "", 8192},         {" 512 MiB ", "", 512}, {"1.5gb", "", 1536},          {"3145728", "", 3},
      {"2048k", "", 2},         {"1T", "", 1 << 20},    {"1T", "Ascend910B3", 65536}, {"1T", "Ascend910B4", 32768},
      {"1G", "Ascend950", 1024}};
  for (const auto& c : cases) {
    inChild({"FOOTHILL_BACKEND", "FOOTHILL_DEVICE_MEMORY=" + c.size, "FOOTHILL_SOC=" + c.chip}, [&] {
      openDevice();
      EXPECT_EQ(totalDeviceBytes(), c.mebibytes * kMebibyte) << c.size << c.chip;
    });
  }
  for (const std::string size : {"8", "G", "-1G", "8 gigs", "nan", "8iB", "99999999999T"}) {
    inChild({"FOOTHILL_DEVICE_MEMORY=" + size}, [&] {
      EXPECT_FAILS(aclInit(nullptr), ACL_ERROR_INVALID_PARAM, "FOOTHILL_DEVICE_MEMORY", size, "512 MiB");
    });
  }
}

TEST(DeviceSize, ASmallDeviceRunsOutOnEveryBackendAndRecovers) {
  inChild({"FOOTHILL_DEVICE_MEMORY=8M"}, [] {
    openDevice();
    void* memory = nullptr;
    MUST(aclrtMalloc(&memory, 5 * kMebibyte, kAnyPages));
    void* more = nullptr;
    EXPECT_FAILS(aclrtMalloc(&more, 5 * kMebibyte, kAnyPages), ACL_ERROR_RT_MEMORY_ALLOCATION, "8388608");
    MUST(aclrtFree(memory));
    MUST(aclrtMalloc(&more, 5 * kMebibyte, kAnyPages));
    MUST(aclrtFree(more));
  });
}

// The devices are small, so that a failure costs the machine little.
TEST(DeviceSize, NineTenthsOfTwoDevicesAreZeroedWithoutPages) {
  if (isSanitized() || isEmulated()) skipTest("The tool keeps memory of its own.");
  inChild({"FOOTHILL_BACKEND", "FOOTHILL_CHECK", "FOOTHILL_DEVICE_COUNT=2", "FOOTHILL_DEVICE_MEMORY=320M"}, [] {
    openDevice();
    const int64_t before = ProcessSize().resident;
    for (const int32_t device : {0, 1}) {
      MUST(aclrtSetDevice(device));
      const size_t bytes = totalDeviceBytes() / 10 * 9;
      void* memory = nullptr;
      MUST(aclrtMalloc(&memory, bytes, kAnyPages));
      (device == 0 ? zeroByMemset : zeroByOperator)(memory, bytes);
    }
    EXPECT_LT(ProcessSize().resident - before, static_cast<int64_t>(32 * kMebibyte));
  });
}

TEST(DeviceSize, ZeroingWithoutPagesClearsItsRangeAndNoMore) {
  if (isEmulated()) skipTest("The emulator cannot duplicate a mapping.");
  inChild({"FOOTHILL_BACKEND", "FOOTHILL_CHECK"}, [] {
    constexpr size_t kGranules = 8;
    constexpr size_t kBytes = kGranules * kGranule;
    openDevice();
    for (const auto zero : {zeroByMemset, zeroByOperator}) {
      const DeviceBuffer plain(kBytes);
      Reservation mapped(kGranules);
      for (size_t granule = 0; granule < kGranules; ++granule) mapped.map(granule);
      for (char* memory : {static_cast<char*>(plain.at()), mapped.at(0)}) {
        // The middle stays untouched.
        for (const size_t offset : {size_t{0}, kBytes - 16384}) writeFloats(memory + offset, Values(4096, 7));
        zero(memory + 4, kBytes - 8);
        Values want(kBytes / 4);
        want.front() = want.back() = 7;
        EXPECT_TRUE(readFloats(memory, want.size()) == want);
      }
    }
  });
}

}  // namespace
}  // namespace foothill::test
