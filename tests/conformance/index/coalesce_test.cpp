#include "tests/support/harness.h"

namespace foothill::test {
namespace {

TEST(CoalesceSparse, SumsRepeatedEntries) {
  const HostTensor indices = i32({2, 1, 0, 3, 2, 1}, {3, 2});
  const HostTensor merged = i32({0, 3, 2, 1}, {2, 2});
  expectRow(OP(CoalesceSparse),
            {i32({3, 9}), i32({1, 0, 1}), indices, f32({1, 2, 3, 4, 5, 6}, {3, 2}), merged, f32({3, 4, 6, 8}, {2, 2})});
  expectRow(OP(CoalesceSparse),
            {i64({5}), i64({0, 0, 0}), i64({5, 5, 5}, {3, 1}), f16({2048, 1, 1}), i64({5}, {1, 1}), f16({2050})},
            "rounds once");
  expectFault(OP(CoalesceSparse), {i32({3, 9}), i32({1, 2, 1}), indices, f32({1, 2, 3}), merged, blank(kF32, {2})});
  expectRefusal(OP(CoalesceSparse), {i32({3, 9}), i32({1, 0}), indices, f32({1, 2, 3}), merged, blank(kF32, {2})},
                kInvalid, {"indices", "[2, 2]"});
}

}  // namespace
}  // namespace foothill::test
