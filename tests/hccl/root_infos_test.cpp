#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>

#include "tests/hccl/ranks.h"
#include "tests/hccl/sockets.h"
#include "tests/support/process.h"

namespace foothill::test {
namespace {

auto threadCount() { return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {}); }

std::vector<HcclRootInfo> makeRootInfos(size_t count) {
  std::vector<HcclRootInfo> rootInfos(count);
  for (HcclRootInfo& rootInfo : rootInfos) must(HcclGetRootInfo(&rootInfo));
  return rootInfos;
}

void expectLapsed(Rank& rank, const HcclRootInfo& rootInfo) {
  rank.openDevice();
  expectFailure(HcclCommInitRootInfo(1, &rootInfo, 0, &rank.comm), HCCL_E_TCP_CONNECT, {"It lapses"});
}

// The loops below end, at worst, with the rank's alarm, which comes before the default timeout.

TEST(UnusedRootInfos, EndWithTheLastFinalise) {
  for (const bool byReference : {false, true}) {
    onRanks(1, {}, [&](Rank& rank) {
      must(aclInit(nullptr));
      const auto before = threadCount();
      const std::vector<HcclRootInfo> rootInfos = makeRootInfos(5);
      EXPECT_EQ(listenersOfThisProcess().size(), 5U);
      must(byReference ? aclFinalizeReference(nullptr) : aclFinalize());
      EXPECT_TRUE(listenersOfThisProcess().empty());
      while (threadCount() > before) usleep(1000);
      must(aclInit(nullptr));
      expectLapsed(rank, rootInfos[0]);
    });
  }
}

TEST(UnusedRootInfos, EndAfterTheTimeout) {
  onRanks(1, {"HCCL_CONNECT_TIMEOUT=0.1"}, [](Rank& rank) {
    rank.openDevice();
    const auto before = threadCount();
    const HcclRootInfo rootInfo = makeRootInfos(3)[0];
    while (threadCount() > before) usleep(20000);
    EXPECT_TRUE(listenersOfThisProcess().empty());
    expectLapsed(rank, rootInfo);
  });
}

TEST(UnusedRootInfos, MakeWayForNewOnes) {
  onRanks(1, {}, [](Rank& rank) {
    const std::vector<HcclRootInfo> rootInfos = makeRootInfos(260);
    while (listenersOfThisProcess().size() > 256) usleep(1000);
    expectLapsed(rank, rootInfos[3]);
    must(HcclCommInitRootInfo(1, &rootInfos[4], 0, &rank.comm));
  });
}

TEST(UnusedRootInfos, StayWithTheParentOfAFork) {
  onRanks(1, {}, [](Rank& rank) {
    must(aclInit(nullptr));
    const HcclRootInfo rootInfo = rank.shareRootInfo();
    if (forkWhenIdle() == 0) _exit(listenersOfThisProcess().empty() && aclFinalize() == ACL_SUCCESS ? 0 : 1);
    int status = -1;
    wait(&status);
    EXPECT_EQ(status, 0);
    must(HcclCommInitRootInfo(1, &rootInfo, 0, &rank.comm));
  });
}

}  // namespace
}  // namespace foothill::test
