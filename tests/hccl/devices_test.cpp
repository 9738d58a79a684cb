#include "tests/hccl/ranks.h"
#include "tests/hccl/sockets.h"

namespace foothill::test {
namespace {

constexpr const char* kSharing = "ranks 0, 2 share device 0";

// Rank 2 has forgotten to choose its device.
int joinForgetfully(Rank& rank) {
  rank.device = rank.id == 2 ? 0 : rank.device;
  const HcclRootInfo rootInfo = rank.shareRootInfo();
  return HcclCommInitRootInfo(rank.size, &rootInfo, rank.id, &rank.comm);
}

TEST(SharedDevices, AreRefusedUnderAProfile) {
  for (const char* chip : {"FOOTHILL_SOC=Ascend910B3", "FOOTHILL_SOC=Ascend950PR_9599"})
    onRanks(3, {chip}, [](Rank& rank) { expectFailure(joinForgetfully(rank), HCCL_E_PARA, {kSharing, "set_device"}); });
}

TEST(SharedDevices, AreReportedInCheckingMode) {
  for (const Ending& ending : runRanks(3, {"FOOTHILL_CHECK=1"}, joinForgetfully)) {
    EXPECT_EQ(ending.status, kCheckerStatus);
    expectHolds(ending.output, {"foothill check: ranks share a device", kSharing, "runRanks"});
  }
}

TEST(SharedDevices, ServeOtherwise) {
  for (const char* mode : {"FOOTHILL_CHECK=0", "FOOTHILL_CHECK=warn"}) {
    onRanks(3, {mode}, [](Rank& rank) {
      must(joinForgetfully(rank));
      EXPECT_EQ(totalOver(rank, rank.comm, 1 + rank.id), 6);
    });
  }
}

TEST(SharedDevices, AreToldByTheirPhysicalNumbers) {
  for (const bool shares : {false, true}) {
    onRanks(2, {"FOOTHILL_SOC=Ascend910B3"}, [&](Rank& rank) {
      setenv("ASCEND_RT_VISIBLE_DEVICES", rank.id == 1 ? "1" : "0,1", 1);
      rank.device = rank.id == 0 && shares ? 1 : 0;
      const HcclRootInfo rootInfo = rank.shareRootInfo();
      const int status = HcclCommInitRootInfo(2, &rootInfo, rank.id, &rank.comm);
      shares ? expectFailure(status, HCCL_E_PARA, {"share device 1"}) : must(status);
    });
  }
}

TEST(SharedDevices, AreNotThoseOfATablesOtherServer) {
  const ReservedPort port;
  const ScratchFile two(R"({"server_list": [{"device": [{"rank_id": 0}]}, {"device": [{"rank_id": 1}]}]})");
  const ScratchFile one(R"({"server_list": [{"device": [{"rank_id": 0}, {"rank_id": 1}]}]})");
  onRanks(2, {"FOOTHILL_SOC=Ascend910B3", "HCCL_IF_BASE_PORT=" + port.text()}, [&](Rank& rank) {
    rank.device = 0;
    rank.openDevice();
    must(HcclCommInitClusterInfo(two.path(), rank.id, &rank.comm));
    HcclCommConfig config;
    HcclCommConfigInit(&config);
    uint32_t members[] = {0, 1};
    HcclComm other = nullptr;
    must(HcclCreateSubCommConfig(&rank.comm, 2, members, 1, rank.id, &config, &other));
    must(HcclCommDestroy(other));
    expectFailure(HcclCommInitClusterInfo(one.path(), rank.id, &other), HCCL_E_PARA, {"share device 0"});
  });
}

}  // namespace
}  // namespace foothill::test
