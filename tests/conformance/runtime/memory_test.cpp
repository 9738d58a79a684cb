#include <map>
#include <numeric>
#include <random>
#include <thread>

#include "tests/conformance/runtime/limits.h"

namespace foothill::test {
namespace {

constexpr aclError kBadValue = ACL_ERROR_RT_PARAM_INVALID;
constexpr aclrtMemcpyKind kOnDevice = ACL_MEMCPY_DEVICE_TO_DEVICE;

aclrtMemLocationType locationOf(const void* pointer) {
  aclrtPtrAttributes attributes = {};
  MUST(aclrtPointerGetAttributes(pointer, &attributes));
  EXPECT_GE(attributes.pageSize, 4096U);
  return attributes.location.type;
}

TEST(Memory, AllocationsAreAlignedPaddedAndCounted) {
  const std::pair<decltype(&aclrtMalloc), size_t> rows[] = {
      {aclrtMalloc, 96}, {aclrtMallocCached, 96}, {aclrtMallocAlign32, 64}};
  for (const auto& [allocate, padded] : rows) {
    const size_t before = freeDeviceBytes();
    void* memory = nullptr;
    MUST(allocate(&memory, 33, aclrtMemMallocPolicy{12345}));
    EXPECT_EQ(reinterpret_cast<uintptr_t>(memory) % (isPlugInBackend() ? 64 : 512), 0U);
    if (!isPlugInBackend()) {
      EXPECT_EQ(before - freeDeviceBytes(), padded);
    }
    onNewThread([&] { MUST(aclrtFree(memory)); });
    EXPECT_FAILS(allocate(&memory, 0, kAnyPages), ACL_ERROR_INVALID_PARAM, "size is 0");
    EXPECT_FAILS(allocate(&memory, SIZE_MAX, kAnyPages), ACL_ERROR_INVALID_PARAM, "size");
    EXPECT_FAILS(allocate(&memory, SIZE_MAX / 4, kAnyPages), ACL_ERROR_RT_MEMORY_ALLOCATION, "aclrtMalloc");
  }
  size_t sizes[2] = {1, 1};
  MUST(aclrtGetMemInfo(ACL_DDR_MEM, &sizes[0], &sizes[1]));
  EXPECT_EQ(sizes[0] + sizes[1], 0U);
  EXPECT_FAILS(aclrtGetMemInfo(aclrtMemAttr{18}, &sizes[0], &sizes[1]), kBadValue, "attr is 18");
}

TEST(Memory, BlocksOfAllSizesComeAndGoWithoutMeeting) {
  std::mt19937 random(3);
  std::map<char*, size_t> live;
  const size_t before = freeDeviceBytes();
  for (int step = 0; step < 1500 || !live.empty(); ++step) {
    if (step >= 1500 || live.size() > random() % 60) {
      const auto chosen = std::next(live.begin(), static_cast<ptrdiff_t>(random() % live.size()));
      EXPECT_EQ(readFloats(chosen->first + chosen->second - 4, 1), Values{static_cast<float>(chosen->second)});
      MUST(aclrtFree(chosen->first));
      live.erase(chosen);
      continue;
    }
    const size_t bytes = 4 + 4 * (random() % (size_t{1} << random() % (step % 50 == 0 ? 25 : 18)));
    void* memory = nullptr;
    MUST(aclrtMalloc(&memory, bytes, kAnyPages));
    const auto [added, isNew] = live.emplace(static_cast<char*>(memory), bytes);
    ASSERT_TRUE(isNew && reinterpret_cast<uintptr_t>(memory) % (isPlugInBackend() ? 64 : 512) == 0);
    ASSERT_TRUE(added == live.begin() || std::prev(added)->first + std::prev(added)->second <= added->first);
    ASSERT_TRUE(std::next(added) == live.end() || added->first + bytes <= std::next(added)->first);
    writeFloats(added->first + bytes - 4, {static_cast<float>(bytes)});
  }
  EXPECT_EQ(freeDeviceBytes(), before);
}

TEST(Memory, AnOperatorsSmallOverrunLeavesTheProcessWhole) {
  if (isSanitized()) skipTest("A sanitizer reports the overrun.");
  inChild({"FOOTHILL_BACKEND", "FOOTHILL_CHECK"}, [] {
    openDevice();
    const Floats source(Values(2048, 3));
    const Lane lane;
    for (const size_t bytes : {size_t{512}, size_t{1} << 20, (size_t{64} << 20) - 32}) {
      const std::vector<Values> before(64, Values(16, 1));
      const DeviceBuffer block(bytes);
      const std::vector<Values> after = before;  // NOLINT(performance-unnecessary-copy-initialization)
      lane.mul(source, source, floatsAt(block.at(bytes - 512), 2048).get());
      lane.synchronize();
      EXPECT_EQ(readFloats(block.at(bytes - 4), 1), Values{9});
      EXPECT_EQ(after, std::vector(64, Values(16, 1)));
    }
  });
}

TEST(Memory, AnAddressTellsWhereItLives) {
  const Floats device{1, 2};
  const auto pinned = pinnedFloats(2);
  EXPECT_EQ(reinterpret_cast<uintptr_t>(pinned.get()) % 64, 0U);
  EXPECT_EQ(locationOf(static_cast<char*>(device.data()) + 4), ACL_MEM_LOCATION_TYPE_DEVICE);
  EXPECT_EQ(locationOf(pinned.get() + 1), ACL_MEM_LOCATION_TYPE_HOST);
  EXPECT_EQ(locationOf(&device), ACL_MEM_LOCATION_TYPE_UNREGISTERED);
  void* memory = nullptr;
  EXPECT_FAILS(aclrtMallocHost(&memory, 0), ACL_ERROR_INVALID_PARAM, "size is 0");
  EXPECT_FAILS(aclrtMallocHost(&memory, SIZE_MAX / 4), ACL_ERROR_RT_MEMORY_ALLOCATION, "4611686018427387");
}

TEST(Memory, ABadFreeIsExplained) {
  makesAMistake();
  void* memory = nullptr;
  MUST(aclrtMalloc(&memory, 64, kAnyPages));
  EXPECT_FAILS(aclrtFree(static_cast<char*>(memory) + 8), kBadValue, "8 bytes into");
  EXPECT_FAILS(aclrtFreeHost(memory), kBadValue, "aclrtMallocHost");
  EXPECT_FAILS(aclrtFree(pinnedFloats(1).get()), kBadValue, "aclrtMallocHost");
  MUST(aclrtFree(memory));
  EXPECT_FAILS(aclrtFree(memory), kBadValue, "already");
  EXPECT_FAILS(aclrtFree(&memory), kBadValue, "never came");
}

TEST(Memory, FreeingUnderQueuedWorkNeitherWaitsNorCrashes) {
  makesAMistake();
  const Floats out{0, 0};
  const Lane lane;
  Gate gate(lane);
  {
    const Floats input{2, 3};
    lane.mul(input, input, out);
  }
  const Floats successor{7, 7};
  gate.open();
  lane.synchronize();
  EXPECT_EQ(out.read(), (Values{4, 9}));
}

TEST(Memory, FreeingWithASynchroniseWaits) {
  const Lane lane;
  for (const bool pinned : {false, true}) {
    void* memory = nullptr;
    MUST(pinned ? aclrtMallocHost(&memory, 8) : aclrtMalloc(&memory, 8, kAnyPages));
    MUST(aclrtLaunchHostFunc(
        lane, [](void*) { usleep(5000); }, nullptr));
    MUST(aclrtMemsetAsync(memory, 8, 0, 8, lane));
    MUST(pinned ? aclrtFreeHostWithDevSync(memory) : aclrtFreeWithDevSync(memory));
    EXPECT_TRUE(lane.isDone());
  }
}

TEST(Copies, ArgumentsAreCheckedInTheVendorsOrder) {
  const Floats x{1, 2};
  float host[2] = {3, 4};
  const auto noKind = aclrtMemcpyKind{6};
  MUST(aclrtMemcpy(nullptr, 0, nullptr, 0, noKind));
  MUST(aclrtMemcpyAsync(nullptr, 0, nullptr, 0, noKind, nullptr));
  MUST(aclrtMemset(nullptr, 0, 0, 0));
  EXPECT_FAILS(aclrtMemcpy(nullptr, 0, host, 8, kToDevice), ACL_ERROR_INVALID_PARAM, "dst is null");
  EXPECT_FAILS(aclrtMemcpy(x.data(), 0, host, 8, noKind), ACL_ERROR_INVALID_PARAM, "kind is 6");
  EXPECT_FAILS(aclrtMemcpy(host, 4, host, 8, kToDevice), kBadValue, "count is 8", "destMax, 4");
  EXPECT_FAILS(aclrtMemcpyAsync(x.data(), 4, host, 8, kToDevice, nullptr), kBadValue, "count is 8");
  EXPECT_FAILS(aclrtMemsetAsync(x.data(), 4, 0, 8, nullptr), kBadValue, "maxCount, 4");
  MUST(aclrtMemcpy(x.data(), 8, x.data(), 8, kOnDevice));
  MUST(aclrtMemcpy(&host[0], 4, &host[1], 4, ACL_MEMCPY_HOST_TO_HOST));
  EXPECT_EQ(host[0], 4);
  EXPECT_FAILS(aclrtMemcpyAsync(&host[0], 4, &host[1], 4, ACL_MEMCPY_HOST_TO_HOST, nullptr),
               ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "both host memory");
}

TEST(Copies, TheDirectionComesFromTheAddresses) {
  makesAMistake();
  const Floats x{0};
  for (int kind = 0; kind <= 5; ++kind) {
    const auto sent = static_cast<float>(kind + 1);
    float received = 0;
    MUST(aclrtMemcpy(x.data(), 4, &sent, 4, aclrtMemcpyKind{kind}));
    MUST(aclrtMemcpy(&received, 4, x.data(), 4, aclrtMemcpyKind{kind}));
    EXPECT_EQ(received, sent);
  }
}

TEST(Copies, PaddingAbsorbsASmallOverrunAndALargerIsRefused) {
  makesAMistake();
  const Floats x{0};
  char host[65] = {};
  MUST(aclrtMemcpy(x.data(), 64, host, 64, kToDevice));
  EXPECT_FAILS(aclrtMemcpy(x.data(), 65, host, 65, kToDevice), kBadValue, "dst", "65 bytes", "after 64");
  EXPECT_FAILS(aclrtMemcpy(host, 65, x.data(), 65, kToHost), kBadValue, "src", "65 bytes");
  EXPECT_FAILS(aclrtMemset(x.data(), 65, 0, 65), kBadValue, "devPtr", "65 bytes");
  EXPECT_FAILS(aclrtMemset(host, 8, 0, 8), kBadValue, "aclrtMallocHost");
}

TEST(Copies, PinnedOnesQueue) {
  const Floats x{0, 0};
  const Floats y{0, 0};
  const auto pinned = pinnedFloats(4);
  const Lane lane;
  Gate gate(lane);
  MUST(aclrtMemcpyAsync(x.data(), 8, pinned.get(), 8, kToDevice, lane));
  MUST(aclrtMemcpyAsync(y.data(), 8, x.data(), 8, kOnDevice, lane));
  MUST(aclrtMemcpyAsync(pinned.get() + 2, 8, y.data(), 8, kToHost, lane));
  MUST(aclrtMemsetAsync(pinned.get(), 8, 0x100, 4, lane));
  std::iota(pinned.get(), pinned.get() + 4, 5.0F);
  gate.open();
  lane.synchronize();
  EXPECT_EQ(Values(pinned.get(), pinned.get() + 4), (Values{0, 6, 5, 6}));
}

TEST(Copies, AnAsyncOneWithOrdinaryMemoryIsOverWhenItReturns) {
  const Floats x{0};
  const Lane lane;
  float value = 3;
  MUST(aclrtMemcpyAsync(x.data(), 4, &value, 4, kToDevice, lane));
  value = 0;
  MUST(aclrtLaunchHostFunc(
      lane, [](void*) { std::this_thread::sleep_for(std::chrono::milliseconds(5)); }, nullptr));
  lane.mul(x, x, x);
  MUST(aclrtMemcpyAsync(&value, 4, x.data(), 4, kToHost, lane));
  EXPECT_EQ(value, 9);
}

TEST(Copies, FillsUseTheLowByte) {
  const Floats x{1, 1};
  MUST(aclrtMemset(x.data(), 8, 0x1240, 4));
  EXPECT_EQ(x.read(), (Values{0x1.80808p1F, 1}));
}

TEST(Copies, RowsKeepTheirPitch) {
  const Floats x(Values(6));
  const Floats y(Values(4));
  const Lane lane;
  float host[8] = {1, 2, 3, 4, 5, 6, 7, 8};
  MUST(aclrtMemcpy2d(x.data(), 12, host, 16, 8, 2, kToDevice));
  EXPECT_EQ(x.read(), (Values{1, 2, 0, 5, 6, 0}));
  MUST(aclrtMemcpy2dAsync(y.data(), 8, x.data(), 12, 8, 2, kOnDevice, lane));
  MUST(aclrtMemcpy2dAsync(host, 4, y.data(), 8, 4, 2, kToHost, lane));
  EXPECT_EQ(Values(host, host + 3), (Values{1, 5, 3}));

  MUST(aclrtMemcpy2d(x.data(), 12, host, 16, 0, 2, kToDevice));
  MUST(aclrtMemcpy2dAsync(x.data(), 12, host, 16, 8, 0, kToDevice, lane));
  EXPECT_FAILS(aclrtMemcpy2d(x.data(), 4, host, 16, 8, 2, kToDevice), ACL_ERROR_INVALID_PARAM, "width is 8");
  EXPECT_FAILS(aclrtMemcpy2d(host, 4, host + 4, 4, 4, 2, ACL_MEMCPY_HOST_TO_HOST), ACL_ERROR_INVALID_PARAM, "device");
  EXPECT_FAILS(aclrtMemcpy2d(y.data(), 8, x.data(), 8, 8, 2, kOnDevice), ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "Async");
  EXPECT_FAILS(aclrtMemcpy2d(x.data(), SIZE_MAX, host, 4, 4, 3, kToDevice), kBadValue, "more than any memory");
}

TEST(VirtualMemory, AReservationCommitsNothingAndATensorSpansMappings) {
  const size_t before = freeDeviceBytes();
  Reservation pool((size_t{32} << 30) / kGranule);
  EXPECT_EQ(freeDeviceBytes(), before);
  pool.map(5001);
  pool.map(5000);
  char* const across = pool.at(5001) - 8;
  EXPECT_EQ(locationOf(across), ACL_MEM_LOCATION_TYPE_DEVICE);
  writeFloats(across, {1, 2, 3, 4});
  const auto tensor = floatsAt(across, 4);
  const Lane lane;
  lane.mul(tensor.get(), tensor.get(), tensor.get());
  lane.synchronize();
  EXPECT_EQ(readFloats(across, 4), (Values{1, 4, 9, 16}));
}

TEST(VirtualMemory, ContentsStayWithTheHandleWhichLivesUntilUnmapped) {
  const Reservation pool(3);
  const size_t before = freeDeviceBytes();
  aclrtDrvMemHandle handle = nullptr;
  MUST(aclrtMallocPhysical(&handle, kGranule, &kDeviceZeroMemory, 0));
  MUST(aclrtMapMem(pool.at(0), kGranule, 0, handle, 0));
  writeFloats(pool.at(0), {7});
  MUST(aclrtUnmapMem(pool.at(0)));
  MUST(aclrtMapMem(pool.at(2), kGranule, 0, handle, 0));
  MUST(aclrtFreePhysical(handle));
  EXPECT_EQ(readFloats(pool.at(2), 1), Values{7});
  EXPECT_LT(freeDeviceBytes(), before);
  MUST(aclrtUnmapMem(pool.at(2)));
  EXPECT_EQ(freeDeviceBytes(), before);
  EXPECT_FAILS(aclrtFreePhysical(handle), ACL_ERROR_RT_INVALID_HANDLE, "destroyed");
}

TEST(VirtualMemory, WorkThatFindsItsMemoryUnmappedFaults) {
  makesAMistake();
  Reservation pool(3);
  pool.map(0);
  pool.map(2);
  aclrtDrvMemHandle handle = nullptr;
  MUST(aclrtMallocPhysical(&handle, kGranule, &kDeviceZeroMemory, 0));
  const auto across = floatsAt(pool.at(1) - 8, 4);
  const Lane lane;
  aclmdlRI model = nullptr;
  MUST(aclmdlRICaptureBegin(lane, ACL_MODEL_RI_CAPTURE_MODE_RELAXED));
  lane.mul(across.get(), across.get(), across.get());
  MUST(aclmdlRICaptureEnd(lane, &model));
  const std::function<void()> works[] = {
      [&] { lane.mul(across.get(), across.get(), across.get()); },
      [&] { MUST(aclrtMemsetAsync(pool.at(0), 3 * kGranule, 0, 3 * kGranule, lane)); },
      [&] { MUST(aclmdlRIExecuteAsync(model, lane)); }};
  for (const auto& enqueue : works) {
    MUST(aclrtMapMem(pool.at(1), kGranule, 0, handle, 0));
    Gate gate(lane);
    enqueue();
    MUST(aclrtUnmapMem(pool.at(1)));
    gate.open();
    EXPECT_FAILS(aclrtSynchronizeStream(lane), ACL_ERROR_RT_AICPU_EXCEPTION, "no longer mapped");
    EXPECT_FAILS(aclrtMemset(pool.at(0), kGranule + 1, 0, kGranule + 1), kBadValue, "ends after 2097152");
  }
  // A replay uses whatever is mapped by then.
  MUST(aclrtMapMem(pool.at(1), kGranule, 0, handle, 0));
  writeFloats(pool.at(1) - 8, {1, 2, 3, 4});
  MUST(aclmdlRIExecuteAsync(model, lane));
  lane.synchronize();
  EXPECT_EQ(readFloats(pool.at(1) - 8, 4), (Values{1, 4, 9, 16}));
  MUST(aclrtUnmapMem(pool.at(1)));
  MUST(aclrtFreePhysical(handle));
  MUST(aclmdlRIDestroy(model));
}

TEST(VirtualMemory, Refusals) {
  Reservation pool(2);
  aclrtPhysicalMemProp properties = kDeviceZeroMemory;
  size_t granularity = 0;
  MUST(aclrtMemGetAllocationGranularity(&properties, ACL_RT_MEM_ALLOC_GRANULARITY_RECOMMENDED, &granularity));
  EXPECT_EQ(granularity, kGranule);
  EXPECT_FAILS(aclrtMemGetAllocationGranularity(&properties, ACL_RT_MEM_ALLOC_GRANULARITY_UNDEF, &granularity),
               ACL_ERROR_INVALID_PARAM, "option is 65535");
  void* result = nullptr;
  EXPECT_FAILS(aclrtReserveMemAddress(&result, 0, 0, nullptr, 0), ACL_ERROR_INVALID_PARAM, "size is 0");
  EXPECT_FAILS(aclrtReserveMemAddress(&result, kGranule, 64, nullptr, 0), ACL_ERROR_INVALID_PARAM, "alignment is 64");
  EXPECT_FAILS(aclrtReserveMemAddress(&result, kGranule, 0, nullptr, 2), ACL_ERROR_INVALID_PARAM, "flags is 2");
  EXPECT_FAILS(aclrtReserveMemAddress(&result, SIZE_MAX / 4, 0, nullptr, 0), ACL_ERROR_RT_MEMORY_ALLOCATION, "bytes");
  EXPECT_FAILS(aclrtMallocPhysical(&result, kGranule, &properties, 1), ACL_ERROR_INVALID_PARAM, "flags is 1");
  properties.handleType = ACL_MEM_HANDLE_TYPE_POSIX;
  EXPECT_FAILS(aclrtMallocPhysical(&result, kGranule, &properties, 0), ACL_ERROR_INVALID_PARAM, "handleType is 2");

  aclrtDrvMemHandle handle = nullptr;
  MUST(aclrtMallocPhysical(&handle, 2 * kGranule, &kDeviceZeroMemory, 0));
  EXPECT_FAILS(aclrtMapMem(pool.at(0), kGranule, 0, handle, 0), kBadValue, "whole handle");
  EXPECT_FAILS(aclrtMapMem(pool.at(0), 2 * kGranule, kGranule, handle, 0), ACL_ERROR_INVALID_PARAM, "offset");
  EXPECT_FAILS(aclrtMapMem(pool.at(1), 2 * kGranule, 0, handle, 0), kBadValue, "reserved bytes");
  pool.map(1);
  EXPECT_FAILS(aclrtMapMem(pool.at(0), 2 * kGranule, 0, handle, 0), kBadValue, "aclrtUnmapMem");
  EXPECT_FAILS(aclrtReleaseMemAddress(pool.at(0)), kBadValue, "aclrtUnmapMem");
  EXPECT_FAILS(aclrtReleaseMemAddress(pool.at(1)), kBadValue, "aclrtReserveMemAddress");
  MUST(aclrtFreePhysical(handle));

  makesAMistake();
  EXPECT_FAILS(aclrtUnmapMem(pool.at(0)), kBadValue, "aclrtMapMem");
  EXPECT_FAILS(aclrtMemset(pool.at(0), 4, 0, 4), kBadValue, "mapped");
  EXPECT_FAILS(aclrtMemset(pool.at(1), kGranule + 1, 0, kGranule + 1), kBadValue, "2097153 bytes");
}

}  // namespace
}  // namespace foothill::test
