#include "tests/support/harness.h"

namespace foothill::test {
namespace {

TEST(Nonzero, Rows) {
  const HostTensor grid = f32({0, kNaN, -0.0, 1e-40, 0, -2}, {2, 3});
  expectRow(OP(Nonzero), {grid, becomes(blank(kI64, {6, 2}), i64({0, 1, 1, 0, 1, 2}, {3, 2}))});
  expectRow(OP(NonzeroV2), {grid, becomes(blank(kI64, {2, 6}), i64({0, 1, 1, 1, 0, 2}, {2, 3}))});
  expectRow(OP(Nonzero), {full(kF32, {2, 3}, 0), becomes(blank(kI64, {6, 2}), blank(kI64, {0, 2}))}, "all zero");
  expectRow(OP(NonzeroV2), {full(kBool, {2, 3}, 0), becomes(blank(kI64, {2, 6}), blank(kI64, {2, 0}))}, "all zero");
  expectRow(OP(Nonzero), {i32({5}, {}), becomes(blank(kI64, {0, 0}), blank(kI64, {1, 0}))}, "rank 0");
  expectRefusal(OP(Nonzero), {grid, blank(kI64, {3, 2})}, kInvalid, {"room", "[6, 2]"});
  expectRefusal(OP(Nonzero), {grid, blank(kI32, {6, 2})}, kInvalid, {"INT32"});
}

TEST(Masked, Rows) {
  const HostTensor square = counting(kF16, {2, 2});
  expectRow(OP(MaskedSelect), {square, u8({0, 2}), becomes(blank(kF16, {4}), f16({1, 3}))});
  expectRow(OP(InplaceMaskedScatter), {becomes(square, f16({7, 1, 8, 3}, {2, 2})), bools({1, 0}), f16({7, 8, 9})});
  expectRow(OP(InplaceMaskedScatter), {becomes(square, square), bools({0, 0}), blank(kF16, {0})}, "nothing to take");
  expectFault(OP(InplaceMaskedScatter), {square, bools({1, 0}), f16({7})}, {}, "a short source");
  expectFault(OP(InplaceMaskedScatter), {square, bools({1, 0}), blank(kF16, {0})}, {}, "an empty source");
  expectRefusal(OP(MaskedSelect), {square, bools({1, 0, 1}), blank(kF16, {6})}, kInvalid, {"mask has shape [3]"});
}

}  // namespace
}  // namespace foothill::test
