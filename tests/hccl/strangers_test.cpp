#include <unistd.h>

#include <atomic>
#include <cstring>
#include <random>
#include <thread>

#include "tests/hccl/ranks.h"
#include "tests/hccl/sockets.h"

namespace foothill::test {
namespace {

constexpr const char* kTwoRanks = R"({"rank_list": [{"rank_id": 0}, {"rank_id": 1}]})";

// Runs `open`, whose socket the system then takes for another user's.
int asAnotherUser(const std::function<int()>& open) {
  constexpr uid_t kNobody = 65534;
  EXPECT_EQ(seteuid(kNobody), 0);
  const int descriptor = open();
  EXPECT_EQ(seteuid(0), 0);
  return descriptor;
}

TEST(Strangers, FindOnlyALocalSocketAndCannotJoinOrDisturb) {
  for (const char* address : {"HCCL_IF_IP=", "HCCL_IF_IP=::ffff:127.0.0.1", "HCCL_SOCKET_IFNAME=lo"}) {
    onRanks(2, {address}, [](Rank& rank) {
      const HcclRootInfo rootInfo = rank.shareRootInfo();
      if (rank.id == 0) {
        const std::vector<SocketAddress> listeners = listenersOfThisProcess();
        ASSERT_EQ(listeners.size(), 1U);
        ASSERT_EQ(listeners[0].any.sa_family, AF_UNIX);
        std::mt19937 random(1);
        for (int i = 0; i < 300; ++i) {
          std::string junk{0, 0, 0, static_cast<char>(i)};
          for (int length = i; length > 0; --length) junk += static_cast<char>(random());
          const int client = intrude(listeners[0], i % 3 == 0 ? "" : i % 3 == 1 ? junk : junk.substr(3));
          if (i % 2 == 0) close(client);
        }
      } else {
        HcclRootInfo forged = rootInfo;
        forged.internal[std::strlen(forged.internal) - 1] = 'x';
        expectFailure(HcclCommInitRootInfo(2, &forged, 1, &rank.comm), HCCL_E_TCP_CONNECT,
                      {"refused the root info's token"});
      }
      must(HcclCommInitRootInfo(2, &rootInfo, rank.id, &rank.comm));
      EXPECT_EQ(totalOver(rank, rank.comm, 1 + rank.id), 3);
      EXPECT_TRUE(listenersOfThisProcess().empty());
    });
  }
}

TEST(Strangers, OfAnotherUserAreNotLetInWithTheRightToken) {
  if (geteuid() != 0) GTEST_SKIP() << "only root can play another user";
  const ReservedPort port;
  const ScratchFile table(kTwoRanks);
  const SocketAddress hub = SocketAddress::ofLocalPort(port.text());
  onRanks(2, {"HCCL_IF_BASE_PORT=" + port.text()}, [&](Rank& rank) {
    rank.openDevice();
    if (rank.id == 0) {
      rank.meet();
      expectFailure(HcclCommInitClusterInfo(table.path(), 0, &rank.comm), HCCL_E_REMOTE, {" ended "});
      return;
    }
    // A listener of the test's own learns what rank 1 says in order to get in.
    const int decoy = listenAt(hub);
    setenv("HCCL_CONNECT_TIMEOUT", "0.001", 1);
    std::string words;
    std::thread eavesdropper([&] {
      const int caller = accept(decoy, nullptr, nullptr);
      words = receiveFrom(caller);
      close(decoy);
      close(caller);
    });
    EXPECT_EQ(HcclCommInitClusterInfo(table.path(), 1, &rank.comm), HCCL_E_TIMEOUT);
    eavesdropper.join();
    rank.meet();

    int stranger = -1;
    while ((stranger = asAnotherUser([&] { return intrude(hub, words); })) < 0) usleep(10000);
    EXPECT_EQ(receiveFrom(stranger), "");
    const int owner = intrude(hub, words);
    EXPECT_NE(receiveFrom(owner), "");
    close(owner);
  });
}

TEST(Strangers, OfAnotherUserCannotPoseAsRankZero) {
  if (geteuid() != 0) GTEST_SKIP() << "only root can play another user";
  const ReservedPort port;
  const ScratchFile table(kTwoRanks);
  onRanks(1, {"HCCL_IF_BASE_PORT=" + port.text()}, [&](Rank& rank) {
    const int impostor = asAnotherUser([&] { return listenAt(SocketAddress::ofLocalPort(port.text())); });
    rank.openDevice();
    expectFailure(HcclCommInitClusterInfo(table.path(), 1, &rank.comm), HCCL_E_TCP_CONNECT, {"another user"});
    EXPECT_EQ(receiveFrom(accept(impostor, nullptr, nullptr)), "");
  });
}

// While the ranks connect to each other, calls every listener of rank 0 but the one in the root info.
void joinBesideAStranger(Rank& rank, const std::string& bytes) {
  const HcclRootInfo rootInfo = rank.shareRootInfo();
  const std::string hub = rank.id == 0 ? listenersOfThisProcess().at(0).localName() : "";
  std::atomic<bool> hasJoined = false;
  std::thread stranger([&] {
    for (int strikes = 0; rank.id == 0 && !hasJoined && strikes < 100;) {
      for (const SocketAddress& listener : listenersOfThisProcess()) {
        if (listener.localName() == hub) continue;
        if (listener.any.sa_family != AF_UNIX) {
          EXPECT_EQ(ntohl(listener.internet.sin_addr.s_addr), 0x7FFFFFFFU) << "the engine's listener can be reached";
        } else if (close(intrude(listener, bytes)) == 0) {
          std::printf("struck %d times\n", ++strikes);
        }
      }
    }
  });
  must(HcclCommInitRootInfo(rank.size, &rootInfo, rank.id, &rank.comm));
  hasJoined = true;
  stranger.join();
  EXPECT_EQ(totalOver(rank, rank.comm, 1 + rank.id), 6);
  EXPECT_TRUE(listenersOfThisProcess().empty());
}

TEST(Strangers, ThatCallWhileRanksConnectChangeNothing) {
  // As Gloo begins a message, here for a buffer that does not exist.
  const uint64_t preamble[] = {1 << 20, 1, 7, 0, 1 << 20, 0};
  for (const std::string& bytes : {std::string(), std::string("GET / HTTP/1.1\r\n\r\n"),
                                   std::string(reinterpret_cast<const char*>(preamble), sizeof preamble)}) {
    bool hasStruck = false;
    for (int run = 0; run < 40 && !hasStruck; ++run) {
      const std::vector<Ending> endings = runRanks(3, {}, [&](Rank& rank) { joinBesideAStranger(rank, bytes); });
      for (const Ending& ending : endings) ASSERT_EQ(ending.status, 0) << ending.output;
      hasStruck = endings[0].output.find("struck") != std::string::npos;
    }
    if (!hasStruck) GTEST_SKIP() << "the stranger was never quick enough";
  }
}

TEST(Strangers, CannotConnectToWhereTheEngineListens) {
  SocketAddress address;
  address.internet = {AF_INET, 0, {htonl(0x7FFFFFFF)}};
  const int listener = listenAt(address);
  getsockname(listener, &address.any, &address.length);
  EXPECT_LT(intrude(address, ""), 0);
  close(listener);
}

}  // namespace
}  // namespace foothill::test
