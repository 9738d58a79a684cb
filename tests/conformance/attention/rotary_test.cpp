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

}  // namespace
}  // namespace foothill::test
