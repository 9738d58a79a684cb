#include <bit>

#include "tests/support/harness.h"
#include "tests/support/named.h"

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
  expectWorkspaceBelow(1, OP(GroupedMatmulV5), [] {
    const Named call{{"x", listOf({blank(kBF16, {20, 64})})},
                     {"weight", listOf(Args(3, blank(kBF16, {64, 96})))},
                     {"groupList", blank(kI64, {3})},
                     {"splitItem", 2},
                     {"out", listOf({blank(kBF16, {20, 96})})}};
    return call.of(OP(GroupedMatmulV5));
  });
}

// For phase one, which reads no memory.
Descriptor apartFromOthers(aclDataType dtype, const Shape& shape) {
  static uint64_t address = 0;
  return {.dtype = dtype, .shape = shape, .data = std::bit_cast<void*>(address += uint64_t{1} << 40)};
}

// All the scores would take 8 GiB, and their dropout bits 256 MiB.
TEST(CpuWorkspace, GrowsWithTheSequenceOfAnAttention) {
  const auto heads = [] { return apartFromOthers(kF16, {1, 32, 8192, 128}); };
  const auto rows = [] { return apartFromOthers(kF32, {1, 32, 8192, 8}); };
  const Named call{{"query", heads()},     {"key", heads()},        {"value", heads()},
                   {"softmaxMax", rows()}, {"softmaxSum", rows()},  {"keepProb", 0.9},
                   {"headNum", 32},        {"inputLayout", "BNSD"}, {"seed", 1}};
  const Named gradient = call.with(
      {{"dy", heads()}, {"attentionIn", heads()}, {"dqOut", heads()}, {"dkOut", heads()}, {"dvOut", heads()}});
  const Op& forward = OP(FlashAttentionScoreV4);
  const Op& backward = OP(FlashAttentionScoreGradV4);
  expectWorkspaceBelow(4 << 20, forward, [&] { return call.with("attentionOut", heads()).of(forward); });
  expectWorkspaceBelow(4 << 20, backward, [&] { return gradient.of(backward); });
}

TEST(CpuWorkspace, FollowsTheTensorsOfAPool) {
  const auto images = [](int64_t rows, int64_t columns) { return apartFromOthers(kF32, {4, 16, rows, columns}); };
  constexpr uint64_t kImages = uint64_t{4} * 16 * 128 * 128 * sizeof(float);
  expectWorkspaceBelow(3 * kImages, OP(AvgPool2dBackward), [&] {
    return Args{images(128, 128), images(128, 128), ints({31}), ints({1}), ints({15}), false, true, 0, 0,
                images(128, 128)};
  });
  expectWorkspaceBelow(kImages, OP(AdaptiveAvgPool2dBackward), [&] {
    return Args{images(4096, 4), images(4, 4096), images(4, 4096)};
  });
  const auto vast = [] { return ints({65536}); };
  expectWorkspaceBelow(1 << 20, OP(AvgPool2d), [&] {
    return Args{images(7, 8), vast(), vast(), ints({32768}), false, true, 0, 0, images(1, 1)};
  });
  expectWorkspaceBelow(1 << 20, OP(MaxPool2dWithIndices), [&] {
    return Args{images(7, 8), vast(), vast(),       ints({32768}),
                ints({1}),    false,  images(1, 1), apartFromOthers(kI64, {4, 16, 1, 1})};
  });
}

TEST(CpuWorkspace, FollowsWhatIsSelected) {
  expectWorkspaceBelow(1 << 10, OP(Nonzero), [] {
    return Args{apartFromOthers(kBool, {2048, 2048}), apartFromOthers(kI64, {4 << 20, 2})};
  });
  expectWorkspaceBelow(16 << 10, OP(Index), [] {
    return Args{apartFromOthers(kF32, {2048, 2048}), listOf({apartFromOthers(kBool, {2048, 2048})}),
                apartFromOthers(kF32, {100})};
  });
  expectWorkspaceBelow(8 << 10, OP(IndexSelect), [] {
    const Descriptor table = apartFromOthers(kF32, {100000, 256});
    return Args{table, 0, blank(kI64, {4}), Descriptor{.dtype = kF32, .shape = {4, 256}, .data = table.data}};
  });
}

TEST(CpuWorkspace, HoldsNoCopyOfAPagedCache) {
  const auto cache = [] { return apartFromOthers(kF16, {1000, 128, 2, 64}); };
  expectWorkspaceBelow(16 << 10, OP(ScatterPaKvCache), [&] {
    const HostTensor tokens = blank(kF16, {4, 2, 64});
    return Named{{"key", tokens},
                 {"value", tokens},
                 {"slotMapping", blank(kI32, {4})},
                 {"keyCacheRef", cache()},
                 {"valueCacheRef", cache()}}
        .of(OP(ScatterPaKvCache));
  });
}

}  // namespace
}  // namespace foothill::test
