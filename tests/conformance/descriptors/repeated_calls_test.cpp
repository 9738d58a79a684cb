// Equal calls may share a plan, so calls that differ in just one thing must not.
#include "tests/support/harness.h"

namespace foothill::test {
namespace {

TEST(RepeatedCalls, DifferInAScalarANumberAnArrayOrText) {
  const HostTensor square = f32({1, 2, 3, 4}, {2, 2});
  for (int round = 0; round < 2; ++round) {
    expectRowIn(kDense, OP(Muls), {f32({1}), 0.0F, f32({0.0})});
    expectRowIn(kDense, OP(Muls), {f32({1}), -0.0F, f32({-0.0})});
    expectRowIn(kDense, OP(Muls), {f32({1}), HostScalar(kI32, INT32_MIN), f32({-0x1p31})});
    expectRowIn(kDense, OP(Cumsum), {square, 0, kF32, f32({1, 2, 4, 6}, {2, 2})});
    expectRowIn(kDense, OP(Cumsum), {square, 1, kF32, f32({1, 3, 3, 7}, {2, 2})});
    expectRowIn(kDense, OP(Amax), {square, ints({0}), false, f32({3, 4})});
    expectRowIn(kDense, OP(Amax), {square, ints({1}), false, f32({2, 4})});
    const auto quantising = [](const char* mode) {
      return Args{blank(kI8, {1, 1, 1}), i32({0}), f16({1}, {1, 1, 1}), f32({1}), nullptr, 1, 2, 1, mode};
    };
    expectAccepted(OP(InplaceQuantScatterV2), quantising("rint"));
    expectRefusal(OP(InplaceQuantScatterV2), quantising("rind"), kInvalid, {"rind"});
  }
}

TEST(RepeatedCalls, DifferInAViewOrAnOverlap) {
  for (int round = 0; round < 2; ++round) {
    const DeviceTensor memory = upload(f32({1, 2, 3, 4}));
    const DeviceTensor front = memory.view({{2}, {1}});
    expectEqual(run(OP(Neg), {front, blank(kF32, {2})}), f32({-1, -2}));
    expectEqual(run(OP(Neg), {memory.view({{2}, {2}}), blank(kF32, {2})}), f32({-1, -3}));
    expectEqual(run(OP(Neg), {memory.view({{2}, {1}, 1}), blank(kF32, {2})}), f32({-2, -3}));
    Call shifted(OP(Neg), {front, Descriptor{.shape = {2}, .data = static_cast<float*>(memory.data()) + 1}});
    shifted.run();
    expectEqual(memory.download(), f32({1, -1, -2, 4}));
  }
}

}  // namespace
}  // namespace foothill::test
