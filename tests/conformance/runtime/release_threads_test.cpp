// What Foothill does to keep torch_npu's own threads off the cores.
#include <sched.h>

#include "tests/support/streams.h"

namespace foothill::test {
namespace {

TEST(ReleaseThreads, AloneBecomeBatchThreads) {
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
