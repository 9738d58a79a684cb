#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <utility>

#include "tests/hccl/ranks.h"
#include "tests/support/process.h"

namespace foothill::test {
namespace {

constexpr HcclDataType kFp32 = HCCL_DATA_TYPE_FP32;

HcclResult asyncErrorOf(HcclComm comm) {
  HcclResult error = HCCL_E_RESERVED;
  must(HcclGetCommAsyncError(comm, &error));
  return error;
}

// The call itself fails if the news was there first.
void expectStreamFailure(Rank& rank, int callStatus, HcclResult cause, const std::vector<std::string>& fragments) {
  if (callStatus != HCCL_SUCCESS) return expectFailure(callStatus, cause, fragments);
  expectFailure(aclrtSynchronizeStream(rank.stream), ACL_ERROR_RT_AICPU_EXCEPTION, fragments);
  EXPECT_EQ(asyncErrorOf(rank.comm), cause);
  expectFailure(HcclBarrier(rank.comm, rank.stream), cause, fragments);
}

void withVictim(uint32_t size, uint32_t victim, const RankBody& body) {
  const std::vector<Ending> endings = runRanks(size, {}, body);
  for (uint32_t id = 0; id < size; ++id) {
    EXPECT_EQ(endings[id].status, id == victim ? 128 + SIGKILL : 0) << "rank " << id << ":\n" << endings[id].output;
  }
}

// Rank 0 matters apart from the rest, since it is also where the ranks hear of each other.
TEST(Failures, ARankKilledInTheMiddleOfACollectiveIsNamedToAll) {
  for (const uint32_t victim : {0, 2}) {
    withVictim(4, victim, [&](Rank& rank) {
      rank.join();
      constexpr uint64_t kCount = 2 << 20;
      float* data = rank.upload(std::vector<float>(kCount));
      for (int i = 0; i < 500; ++i)
        must(HcclAllReduce(data, data, kCount, kFp32, HCCL_REDUCE_SUM, rank.comm, rank.stream));
      rank.meet();
      if (rank.id == victim) raise(SIGKILL);
      expectStreamFailure(rank, HCCL_SUCCESS, HCCL_E_REMOTE, {"rank " + std::to_string(victim) + " has died"});
    });
  }
}

// As a DataLoader's worker does, the child outlives its parent: here, until the process of `rank` ends.
void leaveAChildUntilTheEndOf(pid_t rank) {
  if (forkWhenIdle() != 0) return;
  while (kill(rank, 0) == 0) usleep(20000);
  _exit(0);
}

TEST(Failures, AKilledRankIsNoticedWhileItsChildLives) {
  for (const uint32_t victim : {0, 1}) {
    withVictim(2, victim, [&](Rank& rank) {
      rank.join();
      if (rank.id == victim) {
        leaveAChildUntilTheEndOf(rank.processOf(1 - victim));
        raise(SIGKILL);
      }
      expectStreamFailure(rank, HcclBarrier(rank.comm, rank.stream), HCCL_E_REMOTE,
                          {"rank " + std::to_string(victim) + " has died"});
    });
  }
}

// Only the connection between the two can tell.
TEST(Failures, AKilledRankIsNoticedWhileItsChildLivesAndRankZeroHasEnded) {
  withVictim(3, 2, [](Rank& rank) {
    rank.join();
    if (rank.id == 0) return;
    while (kill(rank.processOf(0), 0) == 0) usleep(10000);
    if (rank.id == 2) {
      leaveAChildUntilTheEndOf(rank.processOf(1));
      raise(SIGKILL);
    }
    expectStreamFailure(rank, HcclRecv(rank.upload(std::vector<float>(1)), 1, kFp32, 2, rank.comm, rank.stream),
                        HCCL_E_REMOTE, {"rank 1 lost its connection to rank 2"});
  });
}

TEST(Failures, AChildThatEndsLeavesItsParentsConnectionsAlone) {
  onRanks(2, {}, [](Rank& rank) {
    rank.join();
    if (forkWhenIdle() == 0) std::exit(0);
    int status = -1;
    wait(&status);
    EXPECT_TRUE(WIFEXITED(status));
    EXPECT_EQ(totalOver(rank, rank.comm, 1 + rank.id), 3);
  });
}

TEST(Failures, AnIdleRankLearnsOfADeath) {
  withVictim(2, 1, [](Rank& rank) {
    rank.join();
    EXPECT_EQ(asyncErrorOf(rank.comm), HCCL_SUCCESS);
    rank.meet();
    if (rank.id == 1) raise(SIGKILL);
    while (asyncErrorOf(rank.comm) == HCCL_SUCCESS) usleep(20000);
    expectFailure(HcclBarrier(rank.comm, rank.stream), HCCL_E_REMOTE, {"rank 1 has died"});
  });
}

TEST(Failures, RanksThatRemainCarryOnWhenOneHasFinished) {
  onRanks(3, {}, [](Rank& rank) {
    rank.join();
    if (rank.id == 0) must(HcclCommDestroy(std::exchange(rank.comm, nullptr)));
    rank.meet();
    if (rank.id == 0) return;
    float* data = rank.upload(std::vector<float>{static_cast<float>(rank.id)});
    must(rank.id == 1 ? HcclSend(data, 1, kFp32, 2, rank.comm, rank.stream)
                      : HcclRecv(data, 1, kFp32, 1, rank.comm, rank.stream));
    EXPECT_EQ(rank.download(data, 1)[0], 1);
    EXPECT_EQ(asyncErrorOf(rank.comm), HCCL_SUCCESS);
  });
}

TEST(Failures, RanksThatNeverArriveAreNamed) {
  onRanks(3, {"HCCL_CONNECT_TIMEOUT=0.3"}, [](Rank& rank) {
    const HcclRootInfo rootInfo = rank.shareRootInfo();
    if (rank.id != 0) return;
    expectFailure(HcclCommInitRootInfo(3, &rootInfo, 0, &rank.comm), HCCL_E_TIMEOUT,
                  {"ranks 1, 2 did not arrive", "HCCL_CONNECT_TIMEOUT, 0.3 s"});
  });
}

TEST(Failures, RanksThatNeverEnterACollectiveAreNamed) {
  onRanks(3, {"HCCL_EXEC_TIMEOUT= 0.3 "}, [](Rank& rank) {
    rank.join();
    if (rank.id == 1) {
      expectStreamFailure(rank, HcclBarrier(rank.comm, rank.stream), HCCL_E_TIMEOUT,
                          {"rank 1 called HcclBarrier", "ranks 0, 2 did not take part", "0.3 s"});
    }
    rank.meet();
  });
}

TEST(Failures, RanksThatDisagreeOnWhoIsThere) {
  for (const bool differInSize : {false, true}) {
    onRanks(2, {}, [&](Rank& rank) {
      const HcclRootInfo rootInfo = rank.shareRootInfo();
      expectFailure(differInSize ? HcclCommInitRootInfo(2 + rank.id, &rootInfo, rank.id, &rank.comm)
                                 : HcclCommInitRootInfo(2, &rootInfo, 1, &rank.comm),
                    HCCL_E_PARA, {differInSize ? "rank 1 counts 3" : "both claim to be rank 1"});
    });
  }
}

struct Dispute {
  const char* why;
  std::function<int(Rank&, float*)> call;
  std::vector<std::string> fragments;
  HcclResult cause = HCCL_E_PARA;
};

int sumOf(Rank& rank, float* data, uint64_t count, HcclDataType type = kFp32, HcclReduceOp op = HCCL_REDUCE_SUM) {
  return HcclAllReduce(data, data, count, type, op, rank.comm, rank.stream);
}

// In each, rank 0 of three is the odd one out.
std::vector<Dispute> disputes() {
  return {
      {"dtype",
       [](Rank& r, float* data) { return sumOf(r, data, 8, r.id == 0 ? kFp32 : HCCL_DATA_TYPE_INT32); },
       {"rank 0 called HcclAllReduce(count 8, FP32, SUM)", "ranks 1, 2 called HcclAllReduce(count 8, INT32, SUM)"}},
      {"count",
       [](Rank& r, float* data) { return sumOf(r, data, r.id == 0 ? 10 : 8); },
       {"rank 0 called HcclAllReduce(count 10,", "ranks 1, 2 called HcclAllReduce(count 8,"}},
      {"a count of 0",
       [](Rank& r, float* data) { return sumOf(r, data, r.id == 0 ? 0 : 8); },
       {"rank 0 called HcclAllReduce(count 0,", "ranks 1, 2 called HcclAllReduce(count 8,"}},
      {"an empty transfer",
       [](Rank& r, float* data) {
         return r.id == 0 ? HcclSend(data, 0, kFp32, 1, r.comm, r.stream)
                          : HcclRecv(data, 8, kFp32, 0, r.comm, r.stream);
       },
       {"rank 0 called HcclSend(count 0,", "rank 1 called HcclRecv(count 8,"}},
      {"reduction",
       [](Rank& r, float* data) { return sumOf(r, data, 8, kFp32, r.id == 0 ? HCCL_REDUCE_MAX : HCCL_REDUCE_SUM); },
       {"MAX", "SUM"}},
      {"root",
       [](Rank& r, float* data) { return HcclBroadcast(data, 8, kFp32, r.id == 0 ? 0 : 1, r.comm, r.stream); },
       {"root 0", "root 1"}},
      {"collective",
       [](Rank& r, float* data) -> int { return r.id == 0 ? HcclBarrier(r.comm, r.stream) : sumOf(r, data, 8); },
       {"rank 0 called HcclBarrier", "ranks 1, 2 called HcclAllReduce"}},
      {"one part",
       [](Rank& r, float* data) {
         const Counts ones{1, 1, 1};
         const Counts places{0, 2, 4};
         const Counts outgoing{1, 1, r.id == 0 ? 2U : 1U};
         return HcclAlltoAllV(data, outgoing.data(), places.data(), kFp32, data + 8, ones.data(), places.data(), kFp32,
                              r.comm, r.stream);
       },
       {"rank 0 sends 8 bytes to rank 2, which expects 4"}},
      {"transfer",
       [](Rank& r, float* data) {
         return r.id == 0 ? HcclSend(data, 10, kFp32, 1, r.comm, r.stream)
                          : HcclRecv(data, 8, kFp32, 0, r.comm, r.stream);
       },
       {"rank 0 called HcclSend(count 10, FP32, to rank 1)", "rank 1 called HcclRecv(count 8, FP32, from rank 0)"}},
      {"the others destroy",
       [](Rank& r, float* data) -> int {
         if (r.id == 0) return sumOf(r, data, 8);
         must(HcclCommDestroy(r.comm));
         std::exit(0);
       },
       {"rank 0 called HcclAllReduce", "called HcclCommDestroy"},
       HCCL_E_REMOTE},
      {"the others exit",
       [](Rank& r, float* data) -> int {
         if (r.id != 0) std::exit(0);
         return sumOf(r, data, 8);
       },
       {"rank 0 called HcclAllReduce", "called exit"},
       HCCL_E_REMOTE},
  };
}

TEST(Disagreements, FailOnEveryRank) {
  for (const Dispute& dispute : disputes()) {
    SCOPED_TRACE(dispute.why);
    onRanks(3, {}, [&](Rank& rank) {
      rank.join();
      expectStreamFailure(rank, dispute.call(rank, rank.upload(std::vector<float>(16))), dispute.cause,
                          dispute.fragments);
    });
  }
}

TEST(Disagreements, AreReportedInCheckingModeWithEachRanksStack) {
  for (const Dispute& dispute : disputes()) {
    SCOPED_TRACE(dispute.why);
    const Ending ending = runRanks(3, {"FOOTHILL_CHECK=1"}, [&](Rank& rank) {
      rank.join();
      dispute.call(rank, rank.upload(std::vector<float>(16)));
      aclrtSynchronizeStream(rank.stream);
    })[0];
    EXPECT_EQ(ending.status, kCheckerStatus);
    expectHolds(ending.output, dispute.fragments);
    const size_t evidence = ending.output.find("\n  rank 0 called");
    ASSERT_NE(evidence, std::string::npos) << ending.output;
    expectHolds(ending.output.substr(0, evidence), {"ranks disagree"});
    expectHolds(ending.output.substr(evidence, ending.output.find("this is rank 0") - evidence), {"runRanks"});
  }
}

TEST(Disagreements, ALongWaitDrawsAWarningInCheckingMode) {
  for (const Ending& ending :
       runRanks(3, {"FOOTHILL_CHECK=1", "HCCL_CONNECT_TIMEOUT=12", "HCCL_EXEC_TIMEOUT=12"}, [](Rank& rank) {
         rank.join();
         const HcclRootInfo rootInfo = rank.shareRootInfo();
         HcclComm lonely = nullptr;
         float* data = rank.upload(std::vector<float>(1));
         if (rank.id == 0) HcclCommInitRootInfo(2, &rootInfo, 0, &lonely);
         if (rank.id != 0) HcclRecv(data, 1, kFp32, 3 - rank.id, rank.comm, rank.stream);
         aclrtSynchronizeStream(rank.stream);
       })) {
    expectHolds(ending.output, {"for 10 s; this hangs unless", "runRanks"});
  }
}

TEST(Refusals, NameTheArgumentAndLeaveTheCommunicatorUsable) {
  onRanks(1, {"FOOTHILL_DEVICE_COUNT=2", "FOOTHILL_SOC=Ascend910B3"}, [](Rank& rank) {
    rank.join();
    float* data = rank.upload(std::vector<float>(4));
    const Counts one{1};
    HcclComm other = nullptr;
    const HcclRootInfo blank{};
    const HcclCommConfig unprepared{};
    expectFailure(sumOf(rank, nullptr, 4), HCCL_E_PTR, {"Buf is null"});
    expectFailure(sumOf(rank, data, UINT64_MAX), HCCL_E_PARA, {"the limit"});
    expectFailure(sumOf(rank, data, 4, static_cast<HcclDataType>(13)), HCCL_E_NOT_SUPPORT, {"dataType is 13"});
    expectFailure(sumOf(rank, data, 4, kFp32, HCCL_REDUCE_RESERVED), HCCL_E_PARA, {"op is 255"});
    expectFailure(sumOf(rank, data, 1, HCCL_DATA_TYPE_FP64), HCCL_E_NOT_SUPPORT, {"FP64", "Ascend910B3"});
    expectFailure(sumOf(rank, data, 1, HCCL_DATA_TYPE_BFP16, HCCL_REDUCE_PROD), HCCL_E_NOT_SUPPORT, {"PROD", "BFP16"});
    expectFailure(HcclBroadcast(data, 4, kFp32, 1, rank.comm, rank.stream), HCCL_E_PARA, {"root is 1"});
    expectFailure(HcclSend(data, 4, kFp32, 0, rank.comm, rank.stream), HCCL_E_PARA, {"its own peer"});
    expectFailure(HcclAllGatherV(data, 2, data, one.data(), one.data(), kFp32, rank.comm, rank.stream), HCCL_E_PARA,
                  {"sendCount is 2"});
    expectFailure(HcclBarrier(rank.comm, nullptr), HCCL_E_PTR, {"stream"});
    expectFailure(HcclBarrier(data, rank.stream), HCCL_E_PARA, {"handle of a communicator"});
    expectFailure(HcclGroupEnd(), HCCL_E_NOT_SUPPORT, {"HcclGroupStart"});
    expectFailure(HcclCommInitRootInfo(2, &blank, 0, &other), HCCL_E_PARA, {"HcclGetRootInfo"});
    expectFailure(HcclCommInitRootInfo(100000, &blank, 0, &other), HCCL_E_PARA, {"nRanks"});
    HcclRootInfo rootInfo = rank.shareRootInfo();
    expectFailure(HcclCommInitRootInfo(2, &rootInfo, 2, &other), HCCL_E_PARA, {"rank is 2"});
    expectFailure(HcclCommInitRootInfoConfig(1, &rootInfo, 0, &unprepared, &other), HCCL_E_PARA,
                  {"HcclCommConfigInit"});
    for (const char* name : {"HCCL_CONNECT_TIMEOUT", "HCCL_EXEC_TIMEOUT", "HCCL_IF_IP", "HCCL_SOCKET_IFNAME"}) {
      setenv(name, "no such", 1);
      expectFailure(HcclCommInitRootInfo(1, &rootInfo, 0, &other), HCCL_E_PARA, {name, "no such"});
      unsetenv(name);
    }

    aclrtStream foreign = nullptr;
    must(aclrtSetDevice(1));
    must(aclrtCreateStream(&foreign));
    expectFailure(HcclBarrier(rank.comm, foreign), HCCL_E_PARA, {"device 1"});
    must(aclrtSetDevice(0));
    must(sumOf(rank, data, 4));
    must(aclrtSynchronizeStream(rank.stream));
    must(HcclCommDestroy(rank.comm));
    expectFailure(HcclCommDestroy(std::exchange(rank.comm, nullptr)), HCCL_E_PARA, {"destroyed"});
  });
}

}  // namespace
}  // namespace foothill::test
