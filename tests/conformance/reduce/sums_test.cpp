#include <cmath>

#include "tests/support/harness.h"
#include "tests/support/process.h"

namespace foothill::test {
namespace {

TEST(ReduceSum, Rows) {
  constexpr int64_t kBig = int64_t{1} << 60;
  const HostTensor x = f32({1, 2, 3, 4, 5, 6}, {2, 3});
  expectRow(OP(ReduceSum), {x, ints({0}), false, kF32, f32({5, 7, 9})});
  expectRow(OP(ReduceSum), {x, ints({-1}), true, kF32, f32({6, 15}, {2, 1})});
  expectRow(OP(ReduceSum), {x, ints({}), false, kF32, f32({21}, {})}, "no axis means all");
  expectRow(OP(ReduceSum), {i64({kBig, 1, 2}), ints({0}), false, kI64, i64({kBig + 3}, {})}, "every bit");
  expectRow(OP(ReduceSum), {i32({INT32_MAX, 1}), ints({0}), true, kI64, i64({int64_t{1} << 31})}, "widened first");
  expectRow(OP(ReduceSum), {full(kBool, {256}, 1), ints({0}), true, kBool, bools({1})}, "truths do not wrap");
  expectRow(OP(ReduceSum), {blank(kF32, {0, 2}), ints({0}), false, kF32, f32({0, 0})}, "no terms");
}

// The sums of the columns of a matrix that repeats one number, and takes no memory.
HostTensor columnSums(double term, int64_t rows, int64_t columns) {
  return run(OP(ReduceSum),
             {upload(f32({term})).view({{rows, columns}, {0, 0}}), ints({0}), false, kF32, blank(kF32, {columns})});
}

TEST(ReduceSum, CountsPastWhereARunningSumStops) {
  expectRowIn(kDense, OP(ReduceSum), {full(kF16, {5000}, 1), ints({0}), true, kF16, f16({5000})});
  constexpr int64_t kCount = int64_t{1} << 25;
  EXPECT_EQ(columnSums(1, kCount, 1), f32({kCount}));
  // The reference backend has one loop for every shape, and is slow.
  if (isReferenceBackend()) return;
  EXPECT_EQ(columnSums(1, kCount, 8), full(kF32, {8}, kCount));
}

TEST(ReduceSum, ErrorDoesNotGrowWithTheTerms) {
  // Added in order in F32, these would be wrong in the fourth digit.
  constexpr int64_t kCount = int64_t{1} << 16;
  constexpr double kTotal = double{0.1F} * kCount;
  for (const int64_t columns : {1, 9}) {
    expectRowIn(kDense, OP(ReduceSum),
                {full(kF32, {kCount, columns}, 0.1), ints({0}), false, kF32, full(kF32, {columns}, kTotal)},
                within(0, 2e-5));
  }
}

TEST(ReduceSum, Refusals) {
  const HostTensor x = blank(kF32, {2, 3});
  expectRefusal(OP(ReduceSum), {x, ints({2}), false, kF32, blank(kF32, {2})}, kInvalid, {"dims"});
  expectRefusal(OP(ReduceSum), {x, ints({1, -1}), false, kF32, blank(kF32, {2})}, kInvalid, {"dims"});
  expectRefusal(OP(ReduceSum), {x, ints({1}), false, kF32, blank(kF32, {3})}, kInvalid, {"out", "[3]", "[2]"});
  expectRefusal(OP(ReduceSum), {x, ints({1}), false, kF16, blank(kF32, {2})}, kInvalid, {"dtype", "FLOAT16"});
}

TEST(SumsAndProducts, Rows) {
  const HostTensor x = f32({1, 2, 3, 6}, {2, 2});
  expectRow(OP(ReduceNansum), {f32({1, NAN, 2}), ints({0}), true, kF32, f32({3})});
  expectRow(OP(ReduceLogSum), {f32({1, 3}), ints({0}), true, false, f32({1.3862944})}, ulps(2));
  expectRow(OP(LogSumExp),
            {f32({1000, 1000, -INFINITY, -INFINITY}, {2, 2}), ints({1}), false, f32({1000.6931, -INFINITY})}, ulps(2));
  expectRow(OP(Mean), {x, ints({0}), false, kF32, f32({2, 4})});
  expectRow(OP(Mean), {f16({60000, 60000}), ints({0}), true, kF16, f16({60000})}, "the sum is not rounded to F16");
  expectRow(OP(Mean), {blank(kF32, {0}), ints({0}), true, kF32, f32({NAN})}, "no terms");
  expectRow(OP(MeanV2), {x, ints({}), false, true, x}, "no axis means none");
  expectRow(OP(Prod), {x, kF32, f32({36})});
  expectRow(OP(ProdDim), {blank(kF32, {2, 0}), 1, false, kF32, f32({1, 1})}, "no factors");
}

TEST(Truths, Rows) {
  const HostTensor x = f32({0, 0, NAN, 0, 1, 2}, {3, 2});
  expectRow(OP(All), {x, ints({1}), false, bools({0, 0, 1})});
  expectRow(OP(Any), {x, ints({1}), false, bools({0, 1, 1})});
  expectRow(OP(All), {blank(kBool, {0}), ints({}), true, bools({1})}, "all of nothing");
  expectRow(OP(Any), {blank(kBool, {0}), ints({}), true, bools({0})}, "any of nothing");
  expectRow(OP(Equal), {f32({1, 0}), i32({1, 0}), bools({1})});
  expectRow(OP(Equal), {f32({1, NAN}), f32({1, NAN}), bools({0})});
  expectRow(OP(Equal), {f32({1, 1}), f32({1}), bools({0})}, "shapes do not broadcast");
}

TEST(Lists, Rows) {
  const auto tensors = listOf({f32({1, 5}), f32({2}), f32({3, -4})});
  expectRow(OP(Sum), {tensors, f32({6, 3})});
  expectRow(OP(MaxN), {tensors, f32({3, 5})});
  expectRow(OP(MinN), {tensors, f32({1, -4})});
  expectRefusal(OP(Sum), {listOf({f32({1, 2}), f32({1, 2, 3})}), blank(kF32, {3})}, kInvalid, {"tensors[1]"});
}

TEST(Cumulative, Rows) {
  const HostTensor x = f32({1, 2, 3, 4}, {2, 2});
  expectRow(OP(Cumsum), {x, 0, kF32, f32({1, 2, 4, 6}, {2, 2})});
  expectRow(OP(Cumsum), {bools({1, 0, 1}), -1, kI64, i64({1, 1, 2})});
  expectRow(OP(Cumsum), {f32({0x1p24, 1, 1}), 0, kF32, f32({0x1p24, 0x1p24, 0x1p24 + 2})}, "small terms add up");
  expectRow(OP(CumsumV2), {f32({1, 2, 4}), 0, true, true, f32({6, 4, 0})});
  expectRow(OP(Cumprod), {x, 1, kF32, f32({1, 2, 3, 12}, {2, 2})});
  expectRow(OP(InplaceCumprod), {becomes(i32({2, 3, 4}), i32({2, 6, 24})), 0});
  expectRow(OP(Cummax), {f32({1, 3, 3, 2, NAN, 9}), 0, f32({1, 3, 3, 3, NAN, NAN}), i64({0, 1, 2, 2, 4, 4})});
  expectRow(OP(Cummin), {i32({2, 3, 1}), 0, i32({2, 2, 1}), i32({0, 0, 2})});
}

}  // namespace
}  // namespace foothill::test
