// One name, two operators: the caller decides.
#include <acl/acl.h>
#include <dlfcn.h>

#include "tests/plugins/vllm_caller.h"
#include "tests/support/harness.h"

namespace foothill::test {
namespace {

// Both halves of the product are 127, and silu(x) is x from 32 on.
TEST(Operators, TakeVllmsFormOnlyFromItsExtension) {
  void* const extension = dlopen(VLLM_CALLER, RTLD_NOW | RTLD_LOCAL);
  ASSERT_NE(extension, nullptr) << dlerror();
  const auto makeFromTheExtension = reinterpret_cast<void (*)(LimitedCall&)>(dlsym(extension, "makeFromTheExtension"));
  ASSERT_EQ(aclrtSetDevice(0), ACL_SUCCESS);
  const DeviceTensor x = upload(i8({127}, {1, 1})), weight = upload(i8({1, 1}, {1, 1, 2}));
  const DeviceTensor weightScale = upload(f32({1, 1}, {1, 2})), xScale = upload(f32({1})), groups = upload(i64({1}));
  const DeviceTensor output = upload(blank(kI8, {1, 1})), outputScale = upload(blank(kF32, {1}));
  const auto scaleFrom = [&](void (*make)(LimitedCall&)) {
    LimitedCall call{reinterpret_cast<decltype(LimitedCall::phaseOne)>(
                         dlsym(RTLD_DEFAULT, "aclnnGroupedMatmulSwigluQuantWeightNZGetWorkspaceSize")),
                     x.get(),
                     weight.get(),
                     weightScale.get(),
                     xScale.get(),
                     groups.get(),
                     63.5,
                     output.get(),
                     outputScale.get()};
    make(call);
    EXPECT_EQ(call.status, 0) << aclGetRecentErrMsg();
    const DeviceBuffer workspace(call.workspaceSize + 1);
    EXPECT_EQ(aclnnGroupedMatmulSwigluQuantWeightNZ(workspace.at(), call.workspaceSize, call.executor, nullptr), 0);
    EXPECT_EQ(aclrtSynchronizeDevice(), ACL_SUCCESS);
    return outputScale.download();
  };
  for (int again = 0; again < 2; ++again) {
    expectEqual(scaleFrom(makeFromTheExtension), f32({63.5 * 63.5 / 127}));
    expectEqual(scaleFrom(makeFromHere), f32({127}),
                "to any other caller, the limit is what a register happens to hold");
  }
}

}  // namespace
}  // namespace foothill::test
