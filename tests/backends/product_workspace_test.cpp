#include "tests/support/harness.h"

namespace foothill::test {
namespace {

void expectWorkspaceBelow(uint64_t bytes, const Op& op, const std::function<Args()>& args) {
  const auto body = [&] {
    Call call(op, args());
    ASSERT_EQ(call.prepare(), 0);
    EXPECT_LT(call.workspaceSize(), bytes);
  };
  inChild({"FOOTHILL_BACKEND=cpu"}, body,
          [](const ChildResult& child) { EXPECT_EQ(child.exitStatus, 0) << child.output; });
}

TEST(CpuWorkspace, HoldsNoCopyOfWeights) {
  expectWorkspaceBelow(1, OP(Mm), [] {
    return Args{blank(kF32, {20, 64}), blank(kF16, {64, 96}), blank(kF32, {20, 96}), 2};
  });
  expectWorkspaceBelow(1, OP(WeightQuantBatchMatmulV2), [] {
    return Args{
        blank(kF16, {20, 64}), blank(kI32, {64, 12}), blank(kF16, {2, 96}), nullptr, nullptr, nullptr, nullptr, 32,
        blank(kF16, {20, 96})};
  });
}

// All the scores would take 1 GiB.
TEST(CpuWorkspace, GrowsWithTheSequenceOfAnAttention) {
  const auto argsWith = [](size_t inputs, const Args& outputs) {
    Args args(inputs, blank(kF16, {1, 4, 8192, 64}));
    args.insert(args.end(), {nullptr, nullptr, nullptr, blank(kBool, {8, 8})});
    args.resize(inputs == 3 ? 8 : 13, nullptr);
    args.insert(args.end(), {1.0, 1.0, 0, 0, 4, "BNSD", 0, 2});
    args.insert(args.end(), outputs.begin(), outputs.end());
    return args;
  };
  const HostTensor heads = blank(kF16, {1, 4, 8192, 64});
  const HostTensor rows = blank(kF32, {1, 4, 8192, 8});
  expectWorkspaceBelow(1 << 20, OP(FlashAttentionScore), [&] { return argsWith(3, {rows, rows, nullptr, heads}); });
  expectWorkspaceBelow(128 << 20, OP(FlashAttentionScoreGrad), [&] {
    return argsWith(4, {heads, heads, heads, nullptr});
  });
}

}  // namespace
}  // namespace foothill::test
