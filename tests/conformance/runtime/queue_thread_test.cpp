// What Foothill does to keep torch_npu's own threads off the cores.
#include <sched.h>

#include "tests/support/streams.h"

namespace foothill::test {
namespace {

TEST(QueueThread, KeepsTheOrderOfLargeAndSmallLaunchesAfterAWaitForAnEvent) {
  constexpr int64_t kCount = 1 << 18;
  const Floats large(Values(kCount, 1));
  const Floats two{2};
  const Floats product{1};
  const auto last = floatsAt(static_cast<float*>(large.data()) + kCount - 8, 1);
  const Lane lane;
  const Event done;
  MUST(aclrtRecordEvent(done, lane));
  MUST(aclrtSynchronizeEvent(done));
  onThreadNamed("acl_thread", [&] {
    for (int round = 0; round < 4; ++round) {
      lane.mul(large, two, large);
      lane.mul(product, last.get(), product);
    }
    MUST(aclrtRecordEvent(done, lane));
  });
  MUST(aclrtSynchronizeEvent(done));
  EXPECT_EQ(product.read(), Values{2 * 4 * 8 * 16});
}

TEST(QueueThread, MakesOnlyTheReleaseThreadsBatchThreads) {
  if (sched_getscheduler(0) != SCHED_OTHER) GTEST_SKIP() << "the process has a policy of its own";
  const Floats x{1};
  const Lane lane;
  onThreadNamed("release_thread", [&] {
    onThreadNamed("acl_thread", [&] {
      for (int round = 0; round < 32; ++round) lane.mul(x, x, x);
      EXPECT_EQ(sched_getscheduler(0), SCHED_OTHER);
    });
    EXPECT_EQ(sched_getscheduler(0), SCHED_BATCH);
  });
  EXPECT_EQ(sched_getscheduler(0), SCHED_OTHER);
}

}  // namespace
}  // namespace foothill::test
