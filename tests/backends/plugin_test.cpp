#include <sys/mman.h>

#include "tests/backends/common.h"

namespace foothill::test {
namespace {

constexpr const char* kUseToy = "FOOTHILL_BACKEND=" TOY_BACKEND;

TEST(PlugIn, ThatCannotBeUsedStopsTheStartWithTheReason) {
  expectNoStart({"FOOTHILL_BACKEND=/no/such/libbackend.so"},
                {"FOOTHILL_BACKEND", "/no/such/libbackend.so", "No such file"});
  expectNoStart({"FOOTHILL_BACKEND=" __FILE__}, {__FILE__, "cannot be loaded"});
  expectNoStart({"FOOTHILL_BACKEND=libopapi.so"}, {"libopapi.so", "does not export foothillGetBackend"});
  expectNoStart(probe("no-start"), {PROBE_BACKEND, "no card was found"});
  expectNoStart(probe("other-version"), {"built for version 99", "needs version 1"});
  expectNoStart(probe("tiny-table"), {"32 bytes", "at least 88"});
  expectNoStart(probe("no-run"), {"required member run"});
  expectNoStart(probe("half-a-group"), {"has createQueue but not destroyQueue"});
}

TEST(PlugIn, MayBeBuiltAgainstAnOlderOrANewerTable) {
  inChild(probe("older-table"), multiplyOnce);
  inChild(probe("newer-table"), multiplyOnce);
}

TEST(PlugIn, LimitsTheNumberOfDevices) {
  Settings settings = probe("one-device");
  settings.emplace_back("FOOTHILL_DEVICE_COUNT=4");
  inChild(settings, [] {
    EXPECT_EQ(aclrtSetDevice(0), ACL_ERROR_INVALID_PARAM);
    expectMentions(recentError(), {"FOOTHILL_DEVICE_COUNT is 4", "toy has at most 1"});
  });
}

TEST(PlugIn, ComputesInMemoryThatTheHostCannotAddress) {
  inChild({kUseToy}, [] {
    const DeviceTensor tensor = upload(f32({1}));
    constexpr uintptr_t kPageMask = 0xFFFF;
    void* page = reinterpret_cast<void*>(reinterpret_cast<uintptr_t>(tensor.data()) & ~kPageMask);
    EXPECT_EQ(msync(page, 1, MS_ASYNC), -1) << "The address is mapped in this process";
    expectResult(OP(Mul), {f32({1, 2, 3, 4}, {2, 2}), f32({10, 100}), blank(kF32, {2, 2})},
                 f32({10, 200, 30, 400}, {2, 2}));
  });
}

TEST(PlugIn, DeclinesAGraphWithAStatusAndItsReason) {
  inChild({kUseToy}, [] {
    const DeviceTensor integers = upload(i32({1}));
    uint64_t workspaceSize = 0;
    aclOpExecutor* executor = nullptr;
    EXPECT_EQ(aclnnMulGetWorkspaceSize(integers.get(), integers.get(), integers.get(), &workspaceSize, &executor),
              ACLNN_ERR_INNER_FIND_KERNEL_ERROR);
    expectMentions(recentError(), {"aclnnMul", "toy", "declined", "it computes only in FLOAT"});
    multiplyOnce();
  });
}

TEST(PlugIn, WithoutVirtualMemorySaysSo) {
  inChild({kUseToy}, [] {
    openDevice();
    void* address = nullptr;
    EXPECT_EQ(aclrtReserveMemAddress(&address, size_t{2} << 20, 0, nullptr, 0), ACL_ERROR_RT_FEATURE_NOT_SUPPORT);
    expectMentions(recentError(), {"aclrtReserveMemAddress", "toy"});
  });
}

TEST(PlugIn, HasItsDeferredFaultReportedByTheNextSynchronise) {
  inChild(probe("deferring-a-fault"), [] {
    Call call(OP(Mul), smallProduct());
    ASSERT_EQ(call.prepare(), ACLNN_SUCCESS);
    ASSERT_EQ(call.launch(), ACLNN_SUCCESS);
    EXPECT_EQ(aclrtSynchronizeStream(testStream()), ACL_ERROR_RT_AICPU_EXCEPTION);
    expectMentions(recentError(), {"found at the end"});
    EXPECT_EQ(aclrtSynchronizeStream(testStream()), ACL_SUCCESS);
  });
}

}  // namespace
}  // namespace foothill::test
