// The host's memory as the device sees it: registered, mapped, or copied in batches.
#include <sys/mman.h>

#include "tests/conformance/runtime/limits.h"

namespace foothill::test {
namespace {

TEST(RegisteredMemory, IsCopiedInTheBackground) {
  const Floats x{0, 0};
  const Lane lane;
  Values host{1, 2, 3};
  MUST(aclrtHostRegisterV2(host.data(), 8, ACL_HOST_REG_PINNED));
  EXPECT_FAILS(aclrtHostRegisterV2(&host[1], 8, ACL_HOST_REG_PINNED), ACL_ERROR_HOST_MEMORY_ALREADY_REGISTERED,
               "already");
  EXPECT_FAILS(aclrtHostRegisterV2(x.data(), 8, ACL_HOST_REG_PINNED), ACL_ERROR_RT_PARAM_INVALID, "device memory");
  EXPECT_FAILS(aclrtHostRegisterV2(&host[2], 4, 1), ACL_ERROR_RT_PARAM_INVALID, "flag is 0x1");
  void* mapped = nullptr;
  EXPECT_FAILS(aclrtHostGetDevicePointer(host.data(), &mapped, 0), ACL_ERROR_RT_PARAM_INVALID, "mapped");
  Gate gate(lane);
  MUST(aclrtMemcpyAsync(x.data(), 8, host.data(), 8, kToDevice, lane));
  host[0] = 7;
  gate.open();
  lane.synchronize();
  EXPECT_EQ(x.read(), (Values{7, 2}));
  MUST(aclrtHostUnregister(host.data()));
  EXPECT_FAILS(aclrtHostUnregister(host.data()), ACL_ERROR_HOST_MEMORY_NOT_REGISTERED, "aclrtHostRegister");
}

TEST(RegisteredMemory, OperatorsUseItWhenItIsMapped) {
  alignas(64) float ordinary = 0;
  const auto pinned = pinnedFloats(1);
  for (float* host : {&ordinary, pinned.get()}) {
    void* mapped = nullptr;
    const aclError status = aclrtHostRegister(host, 4, ACL_HOST_REGISTER_MAPPED, &mapped);
    if (isPlugInBackend()) return EXPECT_FAILS(status, ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "host memory");
    MUST(status);
    *host = 3;
    const auto tensor = floatsAt(mapped, 1);
    Lane().mul(tensor.get(), tensor.get(), tensor.get());
    EXPECT_EQ(*host, 9);
    EXPECT_EQ(readFloats(mapped, 1), Values{9});
    MUST(aclrtHostUnregister(host));
  }
}

TEST(RegisteredMemory, MustLieWithinTheMemoryThatItBeginsIn) {
  openDevice();
  const size_t page = getpagesize();
  aclrtMallocAttribute sameAddress{ACL_RT_MEM_ATTR_VA_FLAG, {1}};
  aclrtMallocConfig config{&sameAddress, 1};
  void* pinned = nullptr;
  MUST(aclrtMallocHostWithCfg(&pinned, page, &config));
  EXPECT_TRUE(isPlugInBackend() || reinterpret_cast<uintptr_t>(pinned) % page == 0);
  EXPECT_FAILS(aclrtHostRegisterV2(static_cast<char*>(pinned) + 64, page, ACL_HOST_REG_PINNED),
               ACL_ERROR_RT_PARAM_INVALID, "the allocation ends");
  MUST(aclrtHostRegisterV2(pinned, page, ACL_HOST_REG_PINNED));
  MUST(aclrtFreeHost(pinned));

  auto* const own =
      static_cast<char*>(mmap(nullptr, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  munmap(own + page, page);
  EXPECT_FAILS(aclrtHostRegisterV2(own, page + 1, ACL_HOST_REG_PINNED), ACL_ERROR_RT_PARAM_INVALID, "ends before that");
  munmap(own, page);
}

TEST(RegisteredMemory, BeginsAPageOnAChip) {
  inChild({"FOOTHILL_SOC=Ascend910B3"}, [] {
    openDevice();
    const auto pinned = pinnedFloats(16384);
    EXPECT_FAILS(aclrtHostRegisterV2(pinned.get() + 1, 4, ACL_HOST_REG_PINNED), ACL_ERROR_RT_PARAM_INVALID,
                 "begin a page");
  });
}

TEST(VirtualMemory, TheHostReadsAndWritesPhysicalMemoryOfItsOwn) {
  if (isPlugInBackend() || isEmulated()) skipTest("Only this process's own shared memory can be shown to the host.");
  const Reservation pool(1);
  aclrtPhysicalMemProp properties = kDeviceZeroMemory;
  properties.location.type = ACL_MEM_LOCATION_TYPE_HOST;
  properties.memAttr = ACL_DDR_MEM_HUGE;
  aclrtDrvMemHandle handle = nullptr;
  MUST(aclrtMallocPhysical(&handle, kGranule, &properties, 0));
  MUST(aclrtMapMem(pool.at(0), kGranule, 0, handle, 0));
  auto* const host = reinterpret_cast<float*>(pool.at(0));
  const Floats x{0};
  *host = 5;
  MUST(aclrtMemcpy(x.data(), 4, host, 4, kToDevice));
  MUST(aclrtMemcpy(host + 1, 4, x.data(), 4, kToHost));
  EXPECT_EQ(host[1], 5);
  MUST(aclrtUnmapMem(host));
  MUST(aclrtFreePhysical(handle));
}

TEST(Copies, ABatchIsExaminedWholeAndThenMade) {
  const Floats x{0, 0};
  const Floats y{3};
  const Lane lane;
  float host[3] = {1, 2, 0};
  void* dsts[] = {x.data(), static_cast<float*>(x.data()) + 1, &host[2]};
  void* srcs[] = {&host[1], &host[0], y.data()};
  size_t sizes[] = {4, 4, 4};
  constexpr aclrtMemLocation kHost{0, ACL_MEM_LOCATION_TYPE_HOST};
  constexpr aclrtMemLocation kDevice{0, ACL_MEM_LOCATION_TYPE_DEVICE};
  aclrtMemcpyBatchAttr attrs[] = {{kDevice, kHost}, {kHost, kDevice}};
  size_t firsts[] = {0, 2};
  size_t failed = 0;
  EXPECT_FAILS(aclrtMemcpyBatch(dsts, sizes, srcs, sizes, 3, attrs, firsts, 1, &failed), ACL_ERROR_RT_PARAM_INVALID,
               "dsts[2] is on the host");
  EXPECT_EQ(failed, 2U);
  EXPECT_EQ(x.read(), (Values{0, 0}));
  EXPECT_FAILS(aclrtMemcpyBatchV2(dsts, sizes, srcs, sizes, 2, attrs, firsts, 2), ACL_ERROR_RT_PARAM_INVALID,
               "attrsIndexes[1] is 2");
  MUST(aclrtMemcpyBatch(dsts, sizes, srcs, sizes, 3, attrs, firsts, 2, &failed));
  EXPECT_EQ(failed, SIZE_MAX);
  EXPECT_EQ(x.read(), (Values{2, 1}));
  EXPECT_EQ(host[2], 3);
  lane.mul(y, y, y);
  MUST(aclrtMemcpyBatchAsync(dsts, sizes, srcs, sizes, 3, attrs, firsts, 2, &failed, lane));
  EXPECT_EQ(host[2], 9);
}

}  // namespace
}  // namespace foothill::test
