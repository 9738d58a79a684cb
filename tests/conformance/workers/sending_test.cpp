// A group of one rank has no window to send to. tests/hccl has the values.
#include "tests/support/harness.h"
#include "tests/support/named.h"

namespace foothill::test {
namespace {

Named toExperts(int64_t tokens) {
  return {{"x", full(kF16, {1, tokens, 1024}, 1)},
          {"sessionId", i32({0})},
          {"microBatchId", i32({0})},
          {"layerId", i32({0})},
          {"expertIds", full(kI32, {1, tokens, 1}, 0)},
          {"expertRankTable", i32({1, 0, 0}, {1, 1, 3})},
          {"group", "foothill_self"},
          {"worldSize", 1},
          {"ffnTokenInfoTableShape", ints({1, 1, 2 + tokens})},
          {"ffnTokenDataShape", ints({1, 1, tokens, 1, 1028})},
          {"attnTokenInfoTableShape", ints({1, tokens, 1})},
          {"moeExpertNum", 1}};
}

TEST(AttentionToFFN, ChecksWhereItSends) {
  const Op& op = OP(AttentionToFFN);
  const Named smoothed{{"quantMode", 2}, {"scales", full(kF32, {1, 1, 1024}, 1)}, {"activeMask", blank(kBool, {1, 0})}};
  Call(op, toExperts(0).with(smoothed).of(op)).run();
  expectFault(op, toExperts(1).of(op), {"a rank in expertRankTable is 0"});
  expectFault(op, toExperts(1).with("sessionId", i32({1})).of(op), {"sessionId is 1"});
  expectFault(op, toExperts(1).with("expertIds", i32({1}, {1, 1, 1})).of(op), {"an expert id is 1"});
  expectFault(op, toExperts(1).with("expertRankTable", i32({2, 0, 0}, {1, 1, 3})).of(op), {"a count", "is 2"});
  expectRefusal(op, toExperts(1).with("ffnTokenDataShape", ints({1, 1, 1, 1, 1023})), {"at least 1024"});
  expectRefusal(op, toExperts(1).with("ffnTokenInfoTableShape", ints({1, 1, 2})), {"must be [1, 1, 3]"});
  expectRefusal(op, toExperts(0).with(smoothed).with("quantMode", 0), {"scales", "quantMode"});
}

TEST(FFNToAttention, ChecksWhereItSends) {
  const Op& op = OP(FFNToAttention);
  const Named none{{"x", f16({1, 2}, {1, 2})},
                   {"sessionIds", i32({0})},
                   {"microBatchIds", i32({0})},
                   {"tokenIds", i32({0})},
                   {"expertOffsets", i32({0})},
                   {"actualTokenNum", i64({0})},
                   {"attnRankTable", i32({0})},
                   {"group", "foothill_self"},
                   {"worldSize", 1},
                   {"tokenInfoTableShape", ints({1, 1, 1})},
                   {"tokenDataShape", ints({1, 1, 1, 2})}};
  Call(op, none.of(op)).run();
  const Named one = none.with("actualTokenNum", i64({1}));
  expectFault(op, one.of(op), {"rank 0 has no window"});
  expectFault(op, one.with("tokenIds", i32({-1})).of(op), {"a token id is -1"});
  expectFault(op, none.with("actualTokenNum", i64({2})).of(op), {"actualTokenNum is 2"});
  expectRefusal(op, none.with("worldSize", 2), {"worldSize"});
}

}  // namespace
}  // namespace foothill::test
