#include <aclnnop/aclnn_addcmul.h>

#include "tests/check/findings.h"

namespace foothill::test {
namespace {

// Phase one of out = self * other.
struct Planned {
  Floats self{2};
  Floats other{3};
  Floats out{0};
  Lane lane;
  aclTensor* extra = aclCreateTensor(nullptr, 0, ACL_FLOAT, nullptr, 0, ACL_FORMAT_ND, nullptr, 0, other.data());
  uint64_t size = 0;
  aclOpExecutor* executor = nullptr;

  explicit Planned(bool repeatable = false) {
    MUST(aclnnMulGetWorkspaceSize(self, extra, out, &size, &executor));
    if (repeatable) MUST(aclSetAclOpExecutorRepeatable(executor));
  }
  aclnnStatus launch() const { return aclnnMul(lane.workspace(), size, executor, lane); }
};

TEST(Executors, LaunchedTwiceOrDestroyedAfterUse) {
  expectFinding("stale executor", {"aclnnMul: executor", "used up by aclnnMul"}, [] {
    const Planned call;
    MUST(call.launch());
    call.launch();
  });
  expectFinding("stale executor", {"aclDestroyAclOpExecutor: executor", "used up by aclnnMul"}, [] {
    const Planned call;
    MUST(call.launch());
    aclDestroyAclOpExecutor(call.executor);
  });
  expectFinding("stale executor", {"destroyed by aclDestroyAclOpExecutor"}, [] {
    const Planned call(true);
    MUST(aclDestroyAclOpExecutor(call.executor));
    call.launch();
  });
}

TEST(Executors, LaunchedByAnotherOperator) {
  expectFinding("wrong executor", {"aclnnAddcmul: executor was made for aclnnMul"}, [] {
    const Planned call;
    aclnnAddcmul(call.lane.workspace(), call.size, call.executor, call.lane);
  });
}

TEST(Executors, NeverLaunched) {
  expectWarning("leaked executor", {"aclnnMulGetWorkspaceSize", "neither launched nor destroyed"},
                [] { MUST(aclDestroyTensor(Planned().extra)); });
}

TEST(Descriptors, DestroyedTooEarly) {
  expectFinding("stale descriptor", {"other was destroyed between the two phases", "destroyed by aclDestroyTensor"},
                [] {
                  const Planned call;
                  MUST(aclDestroyTensor(call.extra));
                  call.launch();
                });
  expectFinding("stale descriptor", {"under a repeatable executor"}, [] {
    const Planned call(true);
    MUST(call.launch());
    MUST(aclDestroyTensor(call.extra));
    call.launch();
  });
  expectFinding("stale descriptor", {"aclnnMul: other", "destroyed by aclDestroyTensor"}, [] {
    Planned call;
    MUST(aclDestroyTensor(call.extra));
    aclnnMulGetWorkspaceSize(call.self, call.extra, call.out, &call.size, &call.executor);
  });
}

TEST(Descriptors, DestroyedTwice) {
  expectFinding("stale descriptor", {"aclDestroyScalar: scalar", "destroyed by aclDestroyScalar"}, [] {
    float value = 1;
    const aclScalar* scalar = aclCreateScalar(&value, ACL_FLOAT);
    MUST(aclDestroyScalar(scalar));
    aclDestroyScalar(scalar);
  });
  expectFinding("stale descriptor", {"aclDestroyTensor: tensor", "destroyed by aclDestroyTensorList"}, [] {
    const Planned call;
    MUST(aclDestroyTensorList(aclCreateTensorList(&call.extra, 1)));
    aclDestroyTensor(call.extra);
  });
}

TEST(Rebinding, ThatAChipMayIgnore) {
  expectFinding("bad rebinding", {"none of the descriptors that aclnnMulGetWorkspaceSize"}, [] {
    const Planned call(true);
    aclSetInputTensorAddr(call.executor, 1, call.other, call.self.data());
  });
  expectFinding("bad rebinding", {"index is 2", "out among the outputs"}, [] {
    const Planned call(true);
    aclSetOutputTensorAddr(call.executor, 2, call.out, call.self.data());
  });
  expectFinding("bad rebinding", {"index is 0", "other among the inputs"}, [] {
    const Planned call(true);
    aclSetInputTensorAddr(call.executor, 0, call.extra, call.self.data());
  });
  expectFinding("bad rebinding", {"aclSetAclOpExecutorRepeatable"}, [] {
    const Planned call;
    aclSetTensorAddr(call.executor, 0, call.self, call.other.data());
  });
}

TEST(Rebinding, ByTheBook) {
  expectNoFinding([] {
    const Planned call(true);
    MUST(aclSetInputTensorAddr(call.executor, 1, call.extra, call.self.data()));
    MUST(aclSetOutputTensorAddr(call.executor, 0, call.out, call.other.data()));
    MUST(aclSetTensorAddr(call.executor, 2, call.out, call.other.data()));
    MUST(call.launch());
    MUST(aclDestroyAclOpExecutor(call.executor));
    MUST(aclDestroyTensor(call.extra));
    call.lane.synchronize();
    EXPECT_EQ(call.other.read(), Values{4});
  });
}

}  // namespace
}  // namespace foothill::test
