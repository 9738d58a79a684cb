// The inputs are small whole numbers, so that every sum is exact but for the sign of a zero.
#include "tests/hccl/operators/team.h"

namespace foothill::test {
namespace {

constexpr int64_t kRows = 6;
constexpr int64_t kTerms = 5;
constexpr int64_t kColumns = 12;
constexpr Tolerance kAnyZero = within(1e-9);

// What one rank gives to a product.
struct Share {
  explicit Share(int64_t rank, int64_t terms = kTerms)
      : x1(Table::drawn(kRows, kTerms, rank)),
        x2(Table::drawn(terms, kColumns, 10 + rank)),
        bias(Table::drawn(1, kColumns, 20 + rank)),
        x1Scale(Table::drawn(kRows, 1, 30 + rank)),
        x2Scale(Table::drawn(1, kColumns, 40 + rank)),
        x3(Table::drawn(kRows, kColumns, 50 + rank)) {}

  // With the rows and the row scales of `left`.
  [[nodiscard]] Table product(bool ofCodes, const Share& left) const {
    const Table sums = left.x1 * x2;
    return {kRows, kColumns, [&](int64_t row, int64_t column) {
              return (sums(row, column) + bias(0, column)) * (ofCodes ? left.x1Scale(row, 0) * x2Scale(0, column) : 1);
            }};
  }
  [[nodiscard]] Table product(bool ofCodes) const { return product(ofCodes, *this); }

  [[nodiscard]] Named arguments(const Member& member, bool ofCodes) const {
    Named plain{{"x1", x1.as(kF16)}, {"x2", x2.as(kF16)}, {"bias", bias.flat(kF16)}, {"group", member.group}};
    if (!ofCodes) return plain;
    return plain.with({{"x1", x1.as(kI8)},
                       {"x2", x2.as(kI8)},
                       {"bias", bias.flat(kI32)},
                       {"x1Scale", x1Scale.flat(kF32)},
                       {"x2Scale", x2Scale.flat(kF32)}});
  }

  Table x1;
  Table x2;
  Table bias;
  Table x1Scale;
  Table x2Scale;
  Table x3;
};

Table summedOverRanks(const Member& member, const std::function<double(const Share&, int64_t, int64_t)>& term) {
  return {kRows, kColumns, [&](int64_t row, int64_t column) {
            double total = 0;
            for (int64_t rank = 0; rank < member.size; ++rank) total += term(Share(rank), row, column);
            return total;
          }};
}

Table sumOfProducts(const Member& member, bool ofCodes) {
  return summedOverRanks(member,
                         [&](const Share& share, int64_t i, int64_t j) { return share.product(ofCodes)(i, j); });
}

void expectAllReduced(const Member& member) {
  const Share own(member.rank);
  expectOnce(OP(MatmulAllReduce), own.arguments(member, false).with("output", sumOfProducts(member, false).as(kF16)),
             kAnyZero);
  const Table withAddends = summedOverRanks(
      member, [](const Share& share, int64_t i, int64_t j) { return share.product(true)(i, j) + share.x3(i, j); });
  expectOnce(member.rank == 0 ? OP(QuantMatmulAllReduceV2) : OP(QuantMatmulAllReduceV5),
             own.arguments(member, true).with({{"x3", own.x3.as(kF16)}, {"output", withAddends.as(kF16)}}), kAnyZero);

  const auto inSteps = [](double x, double step) { return std::clamp(std::nearbyint(x / step), -128.0, 127.0) * step; };
  const Table coarse = summedOverRanks(
      member, [&](const Share& share, int64_t i, int64_t j) { return inSteps(share.product(true)(i, j), 4); });
  const Table coarser(kRows, kColumns, [&](int64_t i, int64_t j) { return inSteps(coarse(i, j), 8); });
  expectOnce(OP(QuantMatmulAllReduceV3),
             own.arguments(member, true)
                 .with({{"commQuantScale1", full(kF16, {kColumns}, 4)},
                        {"commQuantScale2", full(kF16, {kColumns}, 8)},
                        {"output", coarser.as(kF16)}}),
             kAnyZero);

  const Table ofWeights = summedOverRanks(member, [](const Share& share, int64_t i, int64_t j) {
    return (share.x1 * share.x2)(i, j) * share.x2Scale(0, j) + share.bias(0, j);
  });
  expectOnce(
      OP(WeightQuantMatmulAllReduce),
      own.arguments(member, false)
          .with({{"x2", own.x2.as(kI8)}, {"antiquantScale", own.x2Scale.as(kF16)}, {"output", ofWeights.as(kF16)}}),
      kAnyZero);
}

void expectGatheredAndScattered(const Member& member, bool ofCodes) {
  const Share own(member.rank);
  const Table rows(member.size * kRows, kTerms, [](int64_t i, int64_t j) { return Share(i / kRows).x1(i % kRows, j); });
  const Table product(rows.rows, kColumns,
                      [&](int64_t i, int64_t j) { return own.product(ofCodes, Share(i / kRows))(i % kRows, j); });
  expectOnce(
      ofCodes ? OP(AllGatherMatmulV2) : OP(AllGatherMatmul),
      own.arguments(member, ofCodes).with({{"output", product.as(kF16)}, {"gatherOut", rows.as(ofCodes ? kI8 : kF16)}}),
      kAnyZero);

  const Table sums = sumOfProducts(member, ofCodes);
  const int64_t count = kRows / member.size;
  const Table share(count, kColumns, [&](int64_t i, int64_t j) { return sums(member.rank * count + i, j); });
  expectOnce(ofCodes ? OP(MatmulReduceScatterV2) : OP(MatmulReduceScatter),
             own.arguments(member, ofCodes).with("output", share.as(kF16)), kAnyZero);
}

void expectTraded(const Member& member) {
  const int64_t columns = kColumns / member.size;
  for (const bool ofCodes : {false, true}) {
    const Table traded(member.size * kRows, columns, [&](int64_t i, int64_t j) {
      return Share(i / kRows).product(ofCodes)(i % kRows, member.rank * columns + j);
    });
    expectOnce(
        ofCodes ? OP(QuantMatmulAlltoAll) : OP(MatmulAlltoAll),
        Share(member.rank)
            .arguments(member, ofCodes)
            .withIfAny({{"x1QuantMode", 3}, {"x2QuantMode", 2}, {"commQuantDtype", -1}, {"output", traded.as(kF16)}}),
        kAnyZero);
  }

  const Share own(member.rank, member.size * kTerms);
  const int64_t count = kRows / member.size;
  const Table rows(count, own.x2.rows,
                   [&](int64_t i, int64_t j) { return Share(j / kTerms).x1(member.rank * count + i, j % kTerms); });
  const Table sums = rows * own.x2;
  const Table biased(count, kColumns, [&](int64_t i, int64_t j) { return sums(i, j) + own.bias(0, j); });
  const Named plain = own.arguments(member, false).with("alltoAllOut", rows.as(kF16));
  expectOnce(OP(AlltoAllMatmul), plain.with("output", biased.as(kF16)), kAnyZero);
  // Each code is off by at most half of 3 / 127, and each weight is at most 3.
  expectOnce(OP(AlltoAllQuantMatmul),
             plain.with({{"x2", own.x2.as(kI8)},
                         {"bias", nullptr},
                         {"x2Scale", f32({1})},
                         {"x1QuantMode", 7},
                         {"x2QuantMode", 1},
                         {"commQuantDtype", -1},
                         {"x1QuantDtype", static_cast<int>(kI8)},
                         {"output", sums.as(kF32)}}),
             within(static_cast<double>(rows.columns) * 4.5 / 127));
}

TEST(FusedProducts, FollowTheirFormulas) {
  for (const uint32_t size : {2, 3}) {
    inTeamOf(size, [](const Member& member) {
      expectAllReduced(member);
      for (const bool ofCodes : {false, true}) expectGatheredAndScattered(member, ofCodes);
      expectTraded(member);
    });
  }
}

// The experts of rank 2 get nothing.
TEST(FusedProducts, OfExpertsTakeRowsThereAndBack) {
  inTeamOf(3, [](const Member& member) {
    const std::vector<std::vector<int64_t>> counts{{1, 2, 0, 3, 0, 0}, {2, 0, 1, 1, 0, 0}, {1, 1, 2, 0, 0, 0}};
    const auto rowsOf = [](int64_t rank) { return Table::drawn(rank == 0 ? 6 : 4, kTerms, rank); };
    const auto weightsOf = [](int64_t rank) { return Table::drawn(2 * kTerms, kTerms, 10 + rank); };
    const auto expertOfRow = [&](int64_t rank, int64_t row) {
      int64_t expert = 0;
      while (row >= counts[rank][expert]) row -= counts[rank][expert++];
      return expert;
    };
    const auto resultOf = [&](int64_t rank, int64_t row, int64_t column) {
      const int64_t expert = expertOfRow(rank, row);
      const Table both = weightsOf(expert / 2);
      const Table weights(kTerms, kTerms, [&](int64_t i, int64_t j) { return both(expert % 2 * kTerms + i, j); });
      return (rowsOf(rank) * weights)(row, column);
    };
    std::vector<int64_t> received;
    for (const auto& sent : counts) received.insert(received.end(), {sent[2 * member.rank], sent[2 * member.rank + 1]});
    std::vector<std::pair<int64_t, int64_t>> arrivals;  // rank and row
    for (const int64_t expert : {2 * member.rank, 2 * member.rank + 1}) {
      for (int64_t rank = 0; rank < member.size; ++rank) {
        for (int64_t row = 0; row < rowsOf(rank).rows; ++row) {
          if (expertOfRow(rank, row) == expert) arrivals.emplace_back(rank, row);
        }
      }
    }

    const Table own = rowsOf(member.rank);
    const Table rows(std::ssize(arrivals), kTerms,
                     [&](int64_t i, int64_t j) { return rowsOf(arrivals[i].first)(arrivals[i].second, j); });
    const Table there(rows.rows, kTerms,
                      [&](int64_t i, int64_t j) { return resultOf(arrivals[i].first, arrivals[i].second, j); });
    const Table back(own.rows, kTerms, [&](int64_t i, int64_t j) { return resultOf(member.rank, i, j); });
    const Named common{{"gmmWeight", weightsOf(member.rank).as(kF16, {2, kTerms, kTerms})},
                       {"group", member.group},
                       {"epWorldSize", member.size}};
    expectOnce(OP(AlltoAllvGroupedMatMul),
               common.with({{"gmmX", own.as(kF16)},
                            {"sendCounts", ints(counts[member.rank])},
                            {"recvCounts", ints(received)},
                            {"permuteOutFlag", true},
                            {"permuteOut", rows.as(kF16)},
                            {"gmmY", there.as(kF16)}}),
               kAnyZero);
    expectOnce(OP(GroupedMatMulAlltoAllv),
               common.with({{"gmmX", rows.as(kF16)},
                            {"sendCounts", ints(received)},
                            {"recvCounts", ints(counts[member.rank])},
                            {"gmmY", back.as(kF16)}}),
               kAnyZero);
  });
}

Args productOfOneNumber(const char* group, const Arg& x1, const Shape& shape = {1, 1}) {
  const Named named{{"x1", x1}, {"x2", full(kF32, {1, shape[1]}, 2)}, {"group", group}, {"output", blank(kF32, shape)}};
  return named.of(OP(MatmulAllReduce));
}

TEST(FusedProducts, AreCapturedAndReplayed) {
  inTeamOf(2, [](const Member& member) {
    const DeviceTensor x1 = upload(f32({0}, {1, 1}));
    Call call(OP(MatmulAllReduce), productOfOneNumber(member.group, x1));
    must(call.prepare());
    static_cast<void>(call.workspace());
    aclmdlRI model = nullptr;
    must(aclmdlRICaptureBegin(testStream(), ACL_MODEL_RI_CAPTURE_MODE_RELAXED));
    must(call.launch());
    must(aclmdlRICaptureEnd(testStream(), &model));
    for (const float step : {1.0F, 10.0F}) {
      const float value = step * static_cast<float>(member.rank + 1);
      must(aclrtMemcpy(x1.data(), sizeof value, &value, sizeof value, ACL_MEMCPY_HOST_TO_DEVICE));
      must(aclmdlRIExecuteAsync(model, testStream()));
      must(aclrtSynchronizeStream(testStream()));
      expectEqual(call.result(), f32({6 * step}, {1, 1}));
    }
    must(aclmdlRIDestroy(model));
  });
}

TEST(FusedProducts, AndBarriersReturnAtOnceAndHoldTheirStream) {
  onRanks(2, {}, [](Rank& rank) {
    const std::string group = joinTeam(rank);
    Call product(OP(MatmulAllReduce), productOfOneNumber(group.c_str(), f32({1}, {1, 1})));
    Call barrier(OP(DistributeBarrier), {i32({1}), group.c_str(), 2});
    for (Call* call : {&product, &barrier}) {
      must(call->prepare());
      if (rank.id == 0) {
        must(call->launch(nullptr));
        EXPECT_EQ(aclrtSynchronizeStreamWithTimeout(nullptr, 50), ACL_ERROR_RT_STREAM_SYNC_TIMEOUT);
      }
      rank.meet();
      if (rank.id == 1) must(call->launch(nullptr));
      must(aclrtSynchronizeStream(nullptr));
    }
    expectEqual(product.result(), f32({4}, {1, 1}));
  });
}

TEST(FusedProducts, FindTheirRankAmongThreadsByItsDevice) {
  onThreads(2, {}, [](Rank& rank) {
    rank.join();
    char group[COMM_NAME_MAX_LENGTH];
    must(HcclGetCommName(rank.comm, group));
    float* const data = rank.upload(std::vector<float>{static_cast<float>(rank.id + 1), 2, 0});
    const auto at = [&](int place) { return Descriptor{.shape = {1, 1}, .data = data + place}; };
    Call call(OP(MatmulAllReduce), {at(0), at(1), nullptr, group, "sum", 0, 1, at(2)});
    must(call.prepare());
    void* const workspace = rank.upload(std::vector<char>(call.workspaceSize()));
    must(OP(MatmulAllReduce).phaseTwo(workspace, call.workspaceSize(), call.releaseExecutor(), rank.stream));
    EXPECT_EQ(rank.download(data, 3)[2], 6);
  });
}

TEST(FusedProducts, ThatDisagreeFailOnEveryRank) {
  onRanks(2, {}, [](Rank& rank) {
    const std::string group = joinTeam(rank);
    const Shape shape = rank.id == 0 ? Shape{2, 3} : Shape{3, 2};
    Call call(OP(MatmulAllReduce), productOfOneNumber(group.c_str(), blank(kF32, {shape[0], 1}), shape));
    must(call.prepare());
    must(call.launch());
    expectFailure(aclrtSynchronizeStream(testStream()), ACL_ERROR_RT_AICPU_EXCEPTION,
                  {"rank 0 called aclnnMatmulAllReduce(AllReduce of FLOAT [2, 3])", "FLOAT [3, 2]"});
  });
}

TEST(FusedProducts, NeedTheirCommunicatorInBothPhases) {
  onRanks(2, {}, [](Rank& rank) {
    const std::string group = joinTeam(rank);
    const Args args = productOfOneNumber(group.c_str(), f32({1}, {1, 1}));
    Call call(OP(MatmulAllReduce), args);
    must(call.prepare());
    must(HcclCommDestroy(std::exchange(rank.comm, nullptr)));
    expectFailure(call.launch(), ACLNN_ERR_RUNTIME_ERROR, {"group", "live communicator"});
    expectRefusal(OP(MatmulAllReduce), args, kInvalid, {"group", "live communicator"});
  });
}

TEST(FusedProducts, ShowTheirTensorsToCheckingMode) {
  const std::vector<Ending> endings = runRanks(2, {"FOOTHILL_CHECK=1"}, [](Rank& rank) {
    const std::string group = joinTeam(rank);
    Call call(OP(MatmulAllReduce), productOfOneNumber(group.c_str(), f32({1}, {1, 1})));
    must(call.prepare());
    must(call.launch());
    static_cast<void>(call.result());
  });
  EXPECT_EQ(endings[0].status, kCheckerStatus);
  expectHolds(endings[0].output, {"aclnnMatmulAllReduce", "synchronise"});
}

}  // namespace
}  // namespace foothill::test
