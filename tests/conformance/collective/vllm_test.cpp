#include "tests/support/harness.h"
#include "tests/support/named.h"

namespace foothill::test {
namespace {

// The product is {1, 8, 3, 18}, and the mean squares of the sums are 12.5 and 60.5.
TEST(MatmulAllreduceAddRmsnorm, OnOneRank) {
  const Op& op = OP(MatmulAllreduceAddRmsnorm);
  const Named call{{"x1", bf16({1, 2, 3, 4}, {2, 2})},
                   {"x2", bf16({1, 2, 0, 3}, {2, 2})},
                   {"residual", bf16({2, -4, -3, -7}, {2, 2})},
                   {"gamma", bf16({4, -8})},
                   {"groupTp", "foothill_self"},
                   {"tpRankSize", 1},
                   {"epsilon", 3.5},
                   {"y", bf16({3, -8, 0, -11}, {2, 2})},
                   {"addOut", bf16({3, 4, 0, 11}, {2, 2})}};
  expectRow(op, call);
  expectRow(op, call.with({{"x2", bf16({1, 0, 2, 3}, {2, 2})}, {"isTransB", true}, {"isGatherAddOut", true}}));
  expectRefusal(op, call.with("tpRankSize", 2), {"tpRankSize"});
  expectRefusal(op, call.with("tpRankId", 1), {"tpRankId"});
  expectRefusal(op, call.with("x2", blank(kBF16, {3, 2})), {"x2"});
}

}  // namespace
}  // namespace foothill::test
