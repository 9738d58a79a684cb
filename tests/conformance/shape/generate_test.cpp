#include "tests/support/harness.h"

namespace foothill::test {
namespace {

TEST(Arange, Rows) {
  constexpr int64_t kBig = int64_t{1} << 53;
  expectRow(OP(Arange), {1.0F, 0.0F, -0.25F, f16({1, 0.75, 0.5, 0.25}, {1, 1, 1, 4})}, "any shape");
  expectRow(OP(Arange), {kBig, kBig + 3, 1, i64({kBig, kBig + 1, kBig + 2})}, "I64 keeps every bit");
  expectRow(OP(Arange), {2, 2, 1, blank(kI32, {0})});
  expectRow(OP(Range), {0, 1, 1, f32({0, 1})});
  expectRow(OP(Range), {1, 7, 3, i32({1, 4, 7})});
  expectRow(OP(Arange), {0, 5, 1.5, i32({0, 1, 2, 3})}, "counted before the step is truncated");
  expectRow(OP(Arange), {0, 5, 1.5, i64({0, 1, 2, 3, 4})}, "or after");
  for (const int64_t count : {4, 7}) {
    expectRefusal(OP(Arange), {0, 5, 1, blank(kF32, {count})}, kInvalid, {"out has shape", "5 elements"});
  }
  expectRefusal(OP(Range), {0, 5, 2, blank(kI32, {4})}, kInvalid, {"3 elements"});
  expectRefusal(OP(Arange), {0, 1, 0, f32({0})}, kInvalid, {"step is 0"});
  expectRefusal(OP(Arange), {0, 1, -1, f32({0})}, kInvalid, {"step is -1"});
  expectRefusal(OP(Arange), {0, 1, 0.5, i32({0, 0})}, kInvalid, {"INT32"});
}

TEST(Linspace, Rows) {
  expectRow(OP(Linspace), {-1, 1, 5, f32({-1, -0.5, 0, 0.5, 1})});
  expectRow(OP(Linspace), {3, 9, 1, f32({3})}, "one step is the start");
  expectRow(OP(Linspace), {0, -5, 3, i32({0, -2, -5})}, "integers truncate");
  expectRow(OP(LogSpace), {-1, 3, 3, 2.0, f32({0.5, 2, 8})});
  expectRefusal(OP(Linspace), {0, 1, 3, f32({0, 1})}, kInvalid, {"out", "3"});
}

TEST(Fills, Rows) {
  expectRow(OP(InplaceOne), {c64({1, 1})});
  expectRow(OP(InplaceFillTensor), {i32({2, 2}), f32({2.5})});
  expectRow(OP(OneHot), {i64({1, -1, 2}), 2, f16({5}), f16({-1}), 0, f16({-1, -1, -1, 5, -1, -1}, {2, 3})},
            "a class out of range is off everywhere");
  expectRefusal(OP(InplaceFillTensor), {f32({1, 2}), f32({1, 2})}, kInvalid, {"value has shape [2]"});
}

TEST(Triangles, Rows) {
  const HostTensor square = f32({1, kNaN, kInf, 4}, {2, 2});
  expectRow(OP(Tril), {square, 0, f32({1, 0, kInf, 4}, {2, 2})});
  expectRow(OP(Triu), {square, 1, f32({0, kNaN, 0, 0}, {2, 2})});
  expectRow(OP(InplaceTril), {becomes(square, full(kF32, {2, 2}, 0)), INT64_MIN});
  expectRow(OP(InplaceTriu), {becomes(full(kBool, {1, 3, 1}, 1), bools({1, 1, 0}, {1, 3, 1})), -1});
  expectRefusal(OP(Tril), {f32({1}), 0, f32({1})}, kInvalid, {"rank 1"});
}

TEST(Diagonals, Rows) {
  expectRow(OP(Eye), {2, 3, bf16({1, 0, 0, 0, 1, 0}, {2, 3})});
  expectRow(OP(Diag), {counting(kI32, {2, 3}), 1, i32({1, 5})});
  expectRow(OP(Diag), {i32({7}), 1, i32({0, 7, 0, 0}, {2, 2})});
  expectRow(OP(DiagFlat), {i32({7, 8}, {2, 1}), -1, i32({0, 0, 0, 7, 0, 0, 0, 8, 0}, {3, 3})});
  expectRow(OP(Trace), {i8({100, 1, 1, 100}, {2, 2}), i64({200}, {})}, "integers add in I64");
  const HostTensor tall = full(kI8, {5, 2}, 0);
  expectRow(OP(InplaceFillDiagonal), {becomes(tall, i8({3, 0, 0, 3, 0, 0, 0, 0, 0, 0}, {5, 2})), 3, false});
  expectRow(OP(InplaceFillDiagonal), {becomes(tall, i8({3, 0, 0, 3, 0, 0, 3, 0, 0, 3}, {5, 2})), 3, true});
  expectRefusal(OP(InplaceFillDiagonal), {tall, 300, false}, kInvalid, {"300"});
  expectRefusal(OP(InplaceFillDiagonal), {blank(kF32, {2, 2, 3}), 1, false}, kInvalid, {"equal"});
}

}  // namespace
}  // namespace foothill::test
