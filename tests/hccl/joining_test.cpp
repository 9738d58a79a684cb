#include <sched.h>
#include <unistd.h>

#include "tests/hccl/ranks.h"
#include "tests/hccl/sockets.h"

namespace foothill::test {
namespace {

TEST(Joining, OneThreadDrivesEveryDevice) {
  onRanks(1, {"FOOTHILL_DEVICE_COUNT=3"}, [](Rank& process) {
    int32_t devices[] = {2, 0, 1};
    HcclComm comms[3] = {};
    aclrtStream streams[3] = {};
    int32_t* data[3] = {};
    must(HcclCommInitAll(3, devices, comms));
    for (int i = 0; i < 3; ++i) {
      must(aclrtSetDevice(devices[i]));
      must(aclrtCreateStream(&streams[i]));
      data[i] = process.upload(std::vector{10 + i});
      must(HcclBroadcast(data[i], 1, HCCL_DATA_TYPE_INT32, 1, comms[i], streams[i]));
    }
    for (int i = 0; i < 3; ++i) {
      must(aclrtSetDevice(devices[i]));
      process.stream = streams[i];
      EXPECT_EQ(process.download(data[i], 1)[0], 11);
      must(HcclCommDestroy(comms[i]));
    }
  });
}

TEST(Joining, AGroupLetsOneThreadMakeSeveralRanks) {
  onRanks(1, {}, [](Rank& process) {
    const HcclRootInfo rootInfo = process.shareRootInfo();
    HcclComm comms[2] = {};
    must(HcclGroupStart());
    for (uint32_t id = 0; id < 2; ++id) must(HcclCommInitRootInfo(2, &rootInfo, id, &comms[id]));
    must(HcclGroupEnd());
    uint32_t id = 0;
    must(HcclGetRankId(comms[1], &id));
    EXPECT_EQ(id, 1U);
    expectFailure(HcclCommInitRootInfo(2, &rootInfo, 0, &process.comm), HCCL_E_TCP_CONNECT,
                  {"serves for one communicator"});
  });
}

TEST(Joining, TheConfigGivesANameAndATimeout) {
  onRanks(2, {}, [](Rank& rank) {
    const HcclRootInfo rootInfo = rank.shareRootInfo();
    HcclCommConfig config;
    HcclCommConfigInit(&config);
    std::snprintf(config.hcclCommName, sizeof config.hcclCommName, "experts");
    config.hcclExecTimeOut = 1;
    must(HcclCommInitRootInfoConfig(2, &rootInfo, rank.id, &config, &rank.comm));
    char name[COMM_NAME_MAX_LENGTH];
    must(HcclGetCommName(rank.comm, name));
    EXPECT_STREQ(name, "experts");
    if (rank.id == 0) {
      must(HcclRecv(rank.upload(std::vector{0}), 1, HCCL_DATA_TYPE_INT32, 1, rank.comm, rank.stream));
      expectFailure(aclrtSynchronizeStream(rank.stream), ACL_ERROR_RT_AICPU_EXCEPTION,
                    {"rank 1 did not take part", "1 s"});
    }
    rank.meet();
  });
}

TEST(Joining, SubCommunicatorsNeedOnlyTheirMembers) {
  onRanks(4, {}, [](Rank& rank) {
    rank.join();
    HcclCommConfig config;
    HcclCommConfigInit(&config);
    for (std::vector<uint32_t> members : {std::vector<uint32_t>{3, 1}, {0, 2, 3}, {2}}) {
      const auto place = static_cast<uint32_t>(std::find(members.begin(), members.end(), rank.id) - members.begin());
      if (place == members.size()) continue;
      HcclComm part = nullptr;
      must(HcclCreateSubCommConfig(&rank.comm, members.size(), members.data(), 7, place, &config, &part));
      uint32_t id = 99;
      must(HcclGetRankId(part, &id));
      EXPECT_EQ(id, place);
      int32_t bits = 0;
      for (const uint32_t member : members) bits |= 1 << member;
      EXPECT_EQ(totalOver(rank, part, 1U << rank.id), bits);
      must(HcclCommDestroy(part));
    }
    EXPECT_EQ(totalOver(rank, rank.comm, 1U << rank.id), 15);
  });
}

TEST(RankTables, InEachLayoutAndAsEditorsSaveThem) {
  const ReservedPort port;
  const std::string tables[] = {
      "\xEF\xBB\xBF{\r\n\"version\": \"1.0\", // comment\r\n\"status\": \"completed\", \"server_count\": \"2\", "
      "\"server_list\": ["
      R"({"server_id": "a", "device": [{"device_id": "0", "device_ip": "", "rank_id": "1"}]},
         {"server_id": "b", "device": [{"device_id": "1", "rank_id": "0"}]}]})",
      R"({"version": "2.0", "rank_count": 2, "rank_list": [{"rank_id": 0, "host_port": )" + port.text() +
          R"(}, {"rank_id": 1}]})",
      R"({"group_list": [{"instance_list": [{"devices": [{"device_id": "0"}]}, {"devices": [{"device_id": "0"}]}]}]})"};
  for (const std::string& text : tables) {
    const ScratchFile table(text);
    const bool hasPort = text.find("host_port") != std::string::npos;
    onRanks(2, {"HCCL_IF_BASE_PORT=" + (hasPort ? "" : port.text())}, [&](Rank& rank) {
      rank.openDevice();
      if (rank.id == 0) usleep(100000);
      for (int again = 0; again < 2; ++again) {
        HcclComm comm = nullptr;
        must(HcclCommInitClusterInfo(table.path(), rank.id, &comm));
        EXPECT_EQ(totalOver(rank, comm, 1 + rank.id), 3);
        must(HcclCommDestroy(comm));
      }
    });
  }
}

TEST(RankTables, ThatAreWrongGetAMessage) {
  const ReservedPort port;
  onRanks(1, {"HCCL_IF_BASE_PORT=" + port.text(), "HCCL_CONNECT_TIMEOUT=0.2"}, [](Rank& rank) {
    rank.openDevice();
    const auto init = [&](const char* path) { return HcclCommInitClusterInfo(path, 1, &rank.comm); };
    const std::pair<std::string, const char*> rows[] = {
        {"", "parse error"},
        {"[1, 2]", "lists no rank"},
        {std::string(100000, '['), "nested too deeply"},
        {R"({"server_list": [{}]})", "device is missing"},
        {R"({"server_list": null})", "server_list is null"},
        {R"({"server_list": [7]})", "server_list holds 7"},
        {R"({"server_list": [{"device": {"rank_id": 0}}]})", "device is {"},
        {R"({"server_list": [{"device": ["0"]}]})", "device holds \"0\""},
        {R"({"rank_list": "all"})", "rank_list is \"all\""},
        {R"({"rank_list": [{}]})", "rank_id is missing"},
        {R"({"rank_list": [{"rank_id": null}]})", "rank_id is null"},
        {R"({"rank_list": [{"rank_id": ""}]})", "rank_id is \"\""},
        {R"({"rank_list": [{"rank_id": 0, "host_port": true}, {"rank_id": 1}]})", "host_port is true"},
        {R"({"group_list": []})", "group_list is []"},
        {R"({"group_list": [{"instance_list": 2}]})", "instance_list is 2"},
        {R"({"group_list": [{"instance_list": [{"devices": null}]}]})", "devices is null"},
        {R"({"status": null, "rank_list": [{"rank_id": 0}]})", "status is null"},
        {R"({"status": 1, "rank_list": [{"rank_id": 0}]})", "status is 1"},
        {R"({"rank_list": [{"rank_id": 0}]})", "rank may not be 1"},
        {R"({"rank_list": [{"rank_id": 0}, {"rank_id": 0}]})", "two devices"},
        {R"({"rank_list": [{"rank_id": 0}, {"rank_id": 2}]})", "none with the rank_id 1"},
        {R"({"rank_list": [{"rank_id": "first"}]})", "rank_id is \"first\""},
        {R"({"status": "initializing", "rank_list": [{"rank_id": 0}]})", "initializing"}};
    for (const auto& [text, fragment] : rows)
      expectFailure(init(ScratchFile(text).path()), HCCL_E_PARA, {"rank table", fragment});
    expectFailure(init(testing::TempDir().c_str()), HCCL_E_OPEN_FILE_FAILURE, {"directory"});
    expectFailure(init(ScratchFile(R"({"rank_list": [{"rank_id": 0}, {"rank_id": 1}]})").path()), HCCL_E_TIMEOUT,
                  {"rank 0 did not arrive"});
  });
}

TEST(RankTables, CanBeTriedAgainAfterATimeout) {
  const ReservedPort port;
  const ScratchFile table(R"({"rank_list": [{"rank_id": 0}, {"rank_id": 1}]})");
  onRanks(1, {"HCCL_IF_BASE_PORT=" + port.text(), "HCCL_CONNECT_TIMEOUT=0.05"}, [&](Rank& rank) {
    rank.openDevice();
    for (int again = 0; again < 3; ++again) {
      expectFailure(HcclCommInitClusterInfo(table.path(), 0, &rank.comm), HCCL_E_TIMEOUT, {"rank 1 did not arrive"});
    }
  });
}

// Puts each of two ranks in a network namespace of its own, with a cable between the two and to nowhere else.
void becomeHost(Rank& rank) {
  const auto run = [](const std::string& command) {
    if (std::system(("PATH=$PATH:/usr/sbin:/sbin; " + command).c_str()) == 0) return;
    std::exit(kSkipStatus);
  };
  if (unshare(CLONE_NEWNET) != 0) {
    std::perror("unshare");
    std::exit(kSkipStatus);
  }
  run("ip link add probe type veth && ip link delete probe");
  rank.meet();
  if (rank.id == 0) run("ip link add cable0 type veth peer name cable1 netns " + std::to_string(rank.processOf(1)));
  rank.meet();
  const std::string cable = "cable" + std::to_string(rank.id);
  run("ip link set lo up && ip address add 192.0.2." + std::to_string(rank.id + 1) + "/24 dev " + cable +
      " && ip link set " + cable + " up");
}

TEST(TwoHosts, MeetOnceTheyNameTheirInterfaces) {
  const ScratchFile table(R"({"server_list": [{"server_id": "a", "host_ip": "192.0.2.1", "device": [{"rank_id": "0"}]},
                                              {"server_id": "b", "device": [{"rank_id": "1"}]}]})");
  const ScratchFile wrong(R"({"rank_list": [{"rank_id": 0, "host_ip": null}, {"rank_id": 1}]})");
  onRanks(2, {"FOOTHILL_SOC=Ascend910B3"}, [&](Rank& rank) {
    becomeHost(rank);
    rank.device = 0;
    if (rank.id == 0) setenv("HCCL_IF_IP", "192.0.2.1", 1);
    const HcclRootInfo rootInfo = rank.shareRootInfo();
    if (rank.id == 1) {
      expectFailure(HcclCommInitRootInfo(2, &rootInfo, 1, &rank.comm), HCCL_E_PARA, {"HCCL_IF_IP"});
      setenv("HCCL_SOCKET_IFNAME", "eth, cable", 1);
      expectFailure(HcclCommInitClusterInfo(wrong.path(), 1, &rank.comm), HCCL_E_PARA, {"host_ip is null"});
    } else {
      EXPECT_EQ(receiveFrom(intrude(listenersOfThisProcess().at(0), "GET / HTTP/1.1\r\n\r\n")), "");
    }
    must(HcclCommInitRootInfo(2, &rootInfo, rank.id, &rank.comm));
    EXPECT_EQ(totalOver(rank, rank.comm, 1 + rank.id), 3);

    HcclComm byTable = nullptr;
    if (rank.id == 1) setenv("HCCL_SOCKET_IFNAME", "^=lo", 1);
    must(HcclCommInitClusterInfo(table.path(), rank.id, &byTable));
    EXPECT_EQ(totalOver(rank, byTable, 5 + rank.id), 11);
    EXPECT_TRUE(listenersOfThisProcess().empty());
    must(HcclCommDestroy(byTable));
    rank.meet();  // The cable goes with either namespace.
  });
}

}  // namespace
}  // namespace foothill::test
