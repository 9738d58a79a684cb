#include "tests/support/harness.h"

namespace foothill::test {
namespace {

TEST(RotaryPositionEmbedding, EachModeHasItsPairs) {
  const auto row = [](const std::vector<Number>& values) { return f32(values, {1, 1, 1, 4}); };
  const HostTensor x = row({1, 2, 3, 4});
  const HostTensor cos = row({10, 10, 10, 10});
  const HostTensor sin = row({1, 1, 1, 1});
  expectRow(OP(RotaryPositionEmbedding), {x, cos, sin, 0, row({7, 16, 31, 42})});
  expectRow(OP(RotaryPositionEmbedding), {x, cos, sin, 1, row({8, 21, 26, 43})});
  expectRow(OP(RotaryPositionEmbedding), {x, cos, sin, 2, row({8, 21, 26, 43})});
  expectRow(OP(RotaryPositionEmbedding), {x, cos, sin, 3, row({8, 26, 21, 43})});
  expectRow(OP(RotaryPositionEmbeddingGrad),
            {x, cos, sin, x, 0, row({13, 24, 29, 38}), row({1, 4, 9, 16}), row({-3, -8, 3, 8})});
  expectRefusal(OP(RotaryPositionEmbedding), {any(kF32), any(kF32), any(kF32), 0, any(kF32)}, kInvalid,
                {"multiple of 2"});
  expectRefusal(OP(RotaryPositionEmbedding), {x, cos, sin, 4, x}, kInvalid, {"mode"});
}

TEST(RotaryPositionEmbedding, TakesAMatrixInPlaceOfPairs) {
  const Op& op = OP(RotaryPositionEmbeddingV2);
  const HostTensor x = f32({1, 2, 3, 4}, {1, 2, 2});
  const HostTensor cos = f32({10, 10}, {1, 1, 2});
  const HostTensor sin = f32({1, 2}, {1, 1, 2});
  expectRow(op, {x, cos, sin, 0, nullptr, f32({8, 22, 26, 46}, x.shape)});
  expectRow(op, {x, cos, sin, 0, f32({0, 3, -1, 1}, {2, 2}), f32({8, 30, 26, 66}, x.shape)});
  expectRefusal(op, {x, cos, sin, 0, f32({0, 1}), x}, kInvalid, {"rotate"});
  const HostTensor heads = blank(kF16, {4, 8, 2, 64});
  const HostTensor angles = blank(kF16, {1, 1, 2, 64});
  expectAccepted(op, {heads, angles, angles, 0, nullptr, heads}, "only a 910B refuses these");
}

TEST(Chip910BRotaryPositionEmbedding, RefusesManyHeadsOfFewTokens) {
  const auto call = [](int64_t tokens, int mode) {
    const HostTensor x = blank(kF16, {4, 8, tokens, 64});
    const HostTensor angles = blank(kF16, {1, 1, tokens, 64});
    return Args{x, angles, angles, mode, x};
  };
  const Op& op = OP(RotaryPositionEmbedding);
  for (const Args& args : {call(1, 0), call(16, 0), call(2, 1)}) expectAccepted(op, args);
  expectRefusal(op, call(2, 0), kInvalid, {"BNSD"});
}

}  // namespace
}  // namespace foothill::test
