// Ranks 0 and 1 run experts, and rank 2 the only session of attention.
#include "tests/hccl/operators/team.h"

namespace foothill::test {
namespace {

constexpr size_t kWindowAt = 1024;
constexpr size_t kWindowBytes = 1 << 16;

// With the window in the midst of its allocation.
void withWindows(const std::function<void(Rank&, const Named&, const DeviceBuffer&)>& body) {
  for (const char* setting : {"FOOTHILL_BACKEND=cpu", "FOOTHILL_BACKEND=reference", "FOOTHILL_CHECK=1"}) {
    SCOPED_TRACE(setting);
    onRanks(3, {setting, "HCCL_EXEC_TIMEOUT=20"}, [&](Rank& rank) {
      const std::string group = joinTeam(rank);
      const DeviceBuffer memory(std::vector<uint8_t>(2 * kWindowBytes));
      void* handle = nullptr;
      std::vector<uint32_t> peers = rank.id == 2 ? std::vector<uint32_t>{0, 1} : std::vector<uint32_t>{2};
      const auto count = static_cast<uint32_t>(peers.size());
      expectFailure(HcclCommRegister(rank.comm, &handle, 8, &handle, 0), HCCL_E_PARA, {"live allocation"});
      expectFailure(HcclCommExchangeMem(rank.comm, handle, peers.data(), count), HCCL_E_PARA, {"handle"});
      must(HcclCommRegister(rank.comm, memory.at(kWindowAt), kWindowBytes, &handle, 0));
      must(HcclCommExchangeMem(rank.comm, handle, peers.data(), count));
      body(rank, {{"group", group.c_str()}, {"worldSize", 3}}, memory);
      must(HcclCommDeregister(rank.comm, handle));
    });
  }
}

void expectInWindow(const DeviceBuffer& memory, size_t offset, const HostTensor& wanted) {
  EXPECT_EQ(memory.read(kWindowAt + offset, wanted.bytes.size()), wanted.bytes) << "at byte " << offset;
}

// Three tokens, of which the last is masked. Each chooses one of two experts, and has the shared one on rank 1.
Named threeTokens() {
  return {{"x", f16({127, -3, 10, -254, 5, 5}, {1, 3, 2})},
          {"sessionId", i32({0})},
          {"microBatchId", i32({0})},
          {"layerId", i32({7})},
          {"expertIds", i32({1, 0, 0}, {1, 3, 1})},
          {"expertRankTable", i32({1, 1, 4, 1, 0, 5, 1, 1, 6}, {1, 3, 3})},
          {"activeMask", bools({1, 1, 0}, {1, 3})},
          {"ffnTokenInfoTableShape", ints({1, 1, 8})},
          {"ffnTokenDataShape", ints({1, 1, 3, 2, 2})},
          {"attnTokenInfoTableShape", ints({1, 3, 2})},
          {"moeExpertNum", 2}};
}

TEST(Windows, TakeTokensForTheirExperts) {
  withWindows([](Rank& rank, const Named& team, const DeviceBuffer& memory) {
    if (rank.id == 2) Call(OP(AttentionToFFN), threeTokens().with(team).of(OP(AttentionToFFN)), {kStrided}).run();
    rank.meet();
    if (rank.id == 2) return expectInWindow(memory, 0, i32({0, 0, 0, 0, 1, 1}));
    expectInWindow(memory, 0, rank.id == 0 ? i32({1, 7, 5, 0, 0, 0, 0, 0}) : i32({1, 7, 0, 6, 4, 6, 0, 0}));
    expectInWindow(memory, 512,
                   rank.id == 0 ? f16({127, -3, 0, 0, 0, 0, 0, 0}) : f16({0, 0, 127, -3, 10, -254, 10, -254, 0, 0}));
  });
}

TEST(Windows, TakeSmoothedCodesWithTheirScales) {
  withWindows([](Rank& rank, const Named& team, const DeviceBuffer& memory) {
    const Named call = threeTokens().with(team).with({{"quantMode", 2},
                                                      {"scales", f32({4, 2, 1, 1, 0.5, 1}, {1, 3, 2})},
                                                      {"ffnTokenDataShape", ints({1, 1, 3, 2, 8})}});
    if (rank.id == 2) Call(OP(AttentionToFFN), call.of(OP(AttentionToFFN))).run();
    rank.meet();
    if (rank.id != 1) return;
    expectInWindow(memory, 512 + 8, i8({127, -6}));
    expectInWindow(memory, 512 + 10, f32({0.5}));
    expectInWindow(memory, 512 + 16, i8({10, -127}));
    expectInWindow(memory, 512 + 18, f32({4}));
  });
}

TEST(Windows, TakeTheExpertsResults) {
  withWindows([](Rank& rank, const Named& team, const DeviceBuffer& memory) {
    const Named call = team.with({{"x", counting(kBF16, {3, 2}, int64_t{10} * rank.id + 1)},
                                  {"sessionIds", i32({0, 0, 9})},
                                  {"microBatchIds", i32({0, 0, 9})},
                                  {"tokenIds", i32({1, 0, 9})},
                                  {"expertOffsets", full(kI32, {3}, rank.id)},
                                  {"actualTokenNum", i64({2 - rank.id})},
                                  {"attnRankTable", i32({2})},
                                  {"tokenInfoTableShape", ints({1, 2, 2})},
                                  {"tokenDataShape", ints({1, 2, 2, 3})}});
    if (rank.id < 2) Call(OP(FFNToAttention), call.of(OP(FFNToAttention)), {kStrided}).run();
    rank.meet();
    if (rank.id < 2) return;
    expectInWindow(memory, 0, i32({1, 0, 1, 1}));
    expectInWindow(memory, 512, bf16({3, 4, 0, 0, 0, 0, 1, 2, 0, 11, 12, 0}));
  });
}

}  // namespace
}  // namespace foothill::test
