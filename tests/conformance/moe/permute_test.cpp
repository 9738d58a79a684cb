#include "tests/support/harness.h"

namespace foothill::test {
namespace {

HostTensor column(const std::vector<Number>& values) { return f32(values, {std::ssize(values), 1}); }

TEST(Permute, ByIndices) {
  const HostTensor tokens = column({1, 2, 3});
  const HostTensor experts = i64({2, 0, 2, 3, 2, 0}, {3, 2});
  const HostTensor rows = i32({2, 0, 3, 5, 4, 1});
  for (const int count : {0, 6, 9}) {
    expectRow(OP(MoeTokenPermute), {tokens, experts, count, false, column({1, 3, 1, 2, 3, 2}), rows});
  }
  for (const int count : {4, -2})
    expectRow(OP(MoeTokenPermute), {tokens, experts, count, false, column({1, 3, 1, 2}), rows});
  expectRow(OP(MoeTokenPermute), {tokens, i32({5, 1, 1}), 0, false, column({2, 3, 1}), i32({2, 0, 1})});
  expectRefusal(OP(MoeTokenPermute), {tokens, experts, 0, true, blank(kF32, {6, 1}), rows}, kInvalid, {"paddedMode"});

  expectRow(OP(MoeTokenPermuteGrad), {column({1, 2, 4, 8, 16, 32}), rows, 2, false, column({5, 40, 18})});
  expectRow(OP(MoeTokenPermuteGrad), {column({1, 2, 4, 8}), rows, 2, false, column({5, 8, 2})}, "rows were cut off");
}

TEST(Permute, Back) {
  const HostTensor rows = f32({1, 2, 3, 4, 5, 6, 7, 8}, {4, 2});
  const HostTensor index = i32({3, 0, 1, 2});
  const HostTensor probs = f32({1, 10, 2, -1}, {2, 2});
  expectRow(OP(MoeTokenUnpermute), {rows, index, probs, false, ints({-77}), f32({17, 28, 1, 2}, {2, 2})},
            "the shape is junk");
  expectRow(OP(MoeTokenUnpermute), {rows, index, nullptr, false, nullptr, f32({7, 8, 1, 2, 3, 4, 5, 6}, {4, 2})});
  expectRow(OP(MoeTokenUnpermute),
            {bf16({256, 1, 1}, {3, 1}), i32({0, 1, 2}), f32({1, 1, 1}, {1, 3}), false, nullptr, bf16({258}, {1, 1})},
            "rounds once");
  expectRow(OP(MoeTokenUnpermute), {blank(kF32, {0, 2}), index, probs, false, nullptr, full(kF32, {2, 2}, 0)},
            "no row is left");
  expectFault(OP(MoeTokenUnpermute), {rows, i32({3, 0, -2, 2}), probs, false, nullptr, blank(kF32, {2, 2})});

  const HostTensor gradient = f32({1, 2, 3, -1}, {2, 2});
  expectRow(OP(MoeTokenUnpermuteGrad), {rows, gradient, index, probs, false, nullptr,
                                        f32({10, 20, 6, -2, -3, 1, 1, 2}, {4, 2}), f32({23, 5, 5, 9}, {2, 2})});
  expectRow(OP(MoeTokenUnpermuteGrad),
            {f32({1, 2, 3, 4}, {2, 2}), gradient, i32({3, 0, -1, 0}), probs, false, nullptr, f32({7, 21, 0, 0}, {2, 2}),
             f32({0, 5, 0, 1}, {2, 2})},
            "dropped, repeated and unused rows");
  expectRow(OP(MoeTokenUnpermuteGrad),
            {nullptr, gradient, i32({1, 0}), nullptr, false, nullptr, f32({3, -1, 1, 2}, {2, 2}), nullptr});
}

// Expert 0 has the tokens 0 and 2, expert 1 has token 1, and expert 2 has all three.
HostTensor routingMap() { return bools({1, 0, 1, 0, 1, 1, 1, 0, 1}, {3, 3}); }
HostTensor mapProbs() { return counting(kF32, {3, 3}, 1); }

TEST(Permute, ByAMap) {
  const HostTensor tokens = column({10, 20, 30});
  const HostTensor rows = i32({0, 3, 2, 4, 1, 5});
  const HostTensor results = column({1, 2, 4, 8, 16, 32});
  expectRow(OP(MoeTokenPermuteWithRoutingMap), {tokens, routingMap(), mapProbs(), 6, false,
                                                column({10, 30, 20, 10, 20, 30}), f32({1, 7, 5, 3, 6, 9}), rows});
  expectRow(OP(MoeTokenPermuteWithRoutingMapGrad), {results, counting(kF32, {6}, 1), rows, routingMap(), 3, 3, false,
                                                    column({9, 20, 34}), f32({1, 0, 4, 0, 3, 5, 2, 0, 6}, {3, 3})});
  expectRow(OP(MoeTokenUnpermuteWithRoutingMap),
            {results, rows, routingMap(), mapProbs(), false, ints({3, 1}), column({25, 116, 302}), rows,
             i32({0, 0, 1, 1, 2, 2}), f32({1, 3, 5, 6, 7, 9})});
  expectRow(OP(MoeTokenUnpermuteWithRoutingMapGrad),
            {column({1, 2, -1}), rows, rows, routingMap(), results, mapProbs(), false, ints({3, 1}),
             column({1, -7, 10, 3, 12, -9}), f32({1, 0, 8, 0, 8, 32, -2, 0, -32}, {3, 3})});
  expectFault(
      OP(MoeTokenPermuteWithRoutingMap),
      {tokens, bools({1, 1, 1, 0, 1, 0, 1, 0, 1}, {3, 3}), nullptr, 6, false, blank(kF32, {6, 1}), nullptr, rows}, {},
      "the tokens have uneven numbers of marks");
}

TEST(Permute, ByAMapWithPadding) {
  const HostTensor tokens = i32({0, 2, 1, 0, 0, 1});
  const HostTensor results = column({1, 2, 4, 8, 16, 32});
  const HostTensor probs = f32({1, 7, 5, 2, 3, 6});
  const HostTensor rowsByToken = i32({0, 3, 4, 2, 5, 1});
  const HostTensor sortedTokens = i32({0, 0, 0, 1, 1, 2});
  expectRow(OP(MoeTokenPermuteWithRoutingMap),
            {column({10, 20, 30}), routingMap(), mapProbs(), 7, true, column({10, 30, 20, 10, 10, 20}), probs, tokens});
  expectRow(OP(MoeTokenPermuteWithRoutingMapGrad), {results, counting(kF32, {6}, 1), tokens, nullptr, 3, 3, true,
                                                    column({25, 36, 2}), f32({1, 4, 5, 0, 3, 6, 2, 0, 0}, {3, 3})});
  expectRow(OP(MoeTokenUnpermuteWithRoutingMap), {results, tokens, nullptr, mapProbs(), true, ints({3, 1}),
                                                  column({65, 212, 14}), rowsByToken, sortedTokens, probs});
  expectRow(OP(MoeTokenUnpermuteWithRoutingMap), {results, tokens, nullptr, nullptr, true, ints({3, 1}),
                                                  column({25, 36, 2}), rowsByToken, sortedTokens, nullptr});
  expectRow(OP(MoeTokenUnpermuteWithRoutingMapGrad),
            {column({1, 2, -1}), rowsByToken, sortedTokens, nullptr, results, mapProbs(), true, ints({3, 1}),
             column({1, -7, 10, 2, 3, 12}), f32({1, 8, 16, 0, 8, 64, -2, 0, 0}, {3, 3})});
}

}  // namespace
}  // namespace foothill::test
