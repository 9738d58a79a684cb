#include <cmath>

#include "tests/support/harness.h"

namespace foothill::test {
namespace {

TEST(Sort, IsStableAndExact) {
  constexpr int64_t kBig = int64_t{1} << 24;
  const HostTensor x = f32({0, NAN, -0.0, -INFINITY, -NAN, 2});
  expectRow(OP(Sort), {x, true, 0, false, f32({-INFINITY, 0, -0.0, 2, NAN, NAN}), i64({3, 0, 2, 5, 1, 4})});
  expectRow(OP(Sort), {x, false, 0, true, f32({NAN, NAN, 2, 0, -0.0, -INFINITY}), i64({1, 4, 5, 0, 2, 3})});
  expectRow(OP(Argsort), {i64({kBig + 1, kBig}), -1, false, i64({1, 0})});
  expectRow(OP(Argsort), {u8({200, 1, 100, 3}, {2, 2}), 0, false, i64({1, 0, 0, 1}, {2, 2})});
  expectRefusal(OP(Argsort), {x, 1, false, blank(kI64, {6})}, kInvalid, {"dim"});
}

TEST(Selection, Rows) {
  const HostTensor x = f32({4, 9, 1, 9, 3, 2});
  expectRow(OP(Topk), {x, 3, 0, true, true, f32({9, 9, 4}), i64({1, 3, 0})});
  expectRow(OP(Topk), {x, 1, 0, false, false, f32({1}), i64({2})});
  expectRow(OP(Kthvalue), {x, 2, 0, true, f32({2}), i64({5})});
  expectRefusal(OP(Topk), {x, 7, 0, true, true, blank(kF32, {7}), blank(kI64, {7})}, kInvalid, {"k", "7"});
  expectRefusal(OP(Kthvalue), {x, 0, 0, true, f32({2}), i64({5})}, kInvalid, {"k", "0"});
}

TEST(Median, Rows) {
  const HostTensor x = f32({4, 1, 3, 2, 5, NAN, 7, 6, NAN, NAN, NAN, NAN}, {3, 4});
  expectRow(OP(Median), {i32({4, 1, 3, 2}), i32({2}, {})}, "the lower of two");
  expectRow(OP(NanMedian), {x, f32({4}, {})});
  expectRow(OP(MedianDim), {x, 1, false, f32({2, NAN, NAN}), i64({3, 1, 0})});
  expectRow(OP(NanMedianDim), {x, 1, false, f32({2, 6, NAN}), i64({3, 3, 0})});
}

TEST(Search, Rows) {
  const HostTensor sorted = f32({1, 3, 3, 7});
  const HostTensor x = f32({0, 3, 9, NAN});
  expectRow(OP(SearchSorted), {sorted, x, false, false, nullptr, i64({0, 1, 4, 4})});
  expectRow(OP(SearchSorted), {f32({3, 7, 1, 3}), x, true, true, i64({2, 0, 3, 1}), i32({0, 3, 4, 4})});
  expectRow(OP(SearchSorteds), {i32({1, 2, 3}), 2.5, false, false, nullptr, i64({2}, {})});
  expectRow(OP(SearchSorteds), {i32({3, 1, 2}), 2, true, true, i64({1, 2, 0}), i32({2})});
  expectRow(OP(Bucketize), {i32({3}), sorted, true, false, i32({1})});
  expectRow(OP(Bucketize), {x, sorted, false, true, i64({0, 3, 4, 4})});
  expectRow(OP(IsInScalarTensor), {3, sorted, false, false, bools({1}, {})});
  expectRow(OP(IsInTensorScalar), {sorted, 3, false, true, bools({1, 0, 0, 1})});
}

TEST(Search, AScalarDoesNotWrap) {
  const HostTensor sorted = i8({1, 44, 100});
  expectRow(OP(SearchSorteds), {sorted, 300, false, false, nullptr, i64({3}, {})});
  expectRow(OP(IsInScalarTensor), {300, sorted, false, false, bools({0}, {})});
  expectRow(OP(IsInTensorScalar), {u8({255}), -1, false, false, bools({0})});
}

TEST(Histograms, Rows) {
  expectRow(OP(Bincount), {blank(kI32, {0}), nullptr, 2, i64({0, 0})});
  expectRow(OP(Histc), {blank(kF32, {0}), 2, 0, 0, f32({0, 0})});
  for (const double bad : {kNaN, kInf})
    expectFault(OP(Histc), {f32({1, bad}), 2, 0, 0, blank(kF32, {2})}, {"position 1"});
  expectRow(OP(Bincount), {i32({1, 3, 1}), nullptr, 5, i64({0, 2, 0, 1, 0})});
  expectRow(OP(Bincount), {u8({1, 0, 1}), f32({0.5, 2, 4}), 0, f32({2, 4.5})});
  expectFault(OP(Bincount), {i32({-1}), nullptr, 0, blank(kI64, {2})});
  expectRow(OP(Histc), {f32({0, 1, 2, 4, 5, NAN}), 2, 0, 4, f32({2, 2})}, "the last bin includes max");
  expectRow(OP(Histc), {f32({3, 3}), 3, 0, 0, f32({0, 2, 0})}, "a range of one value is widened");
  expectRefusal(OP(Histc), {f32({1}), 2, 3, 1, blank(kF32, {2})}, kInvalid, {"min", "max"});
}

TEST(Unique, Rows) {
  const HostTensor x = i32({5, 2, 2, 5});
  const auto values = becomes(blank(kI32, {4}), i32({2, 5}));
  expectRow(OP(Unique), {x, true, true, values, i64({1, 0, 0, 1})});
  expectRow(OP(Unique2), {x, false, true, true, values, i64({1, 0, 0, 1}), becomes(blank(kI64, {4}), i64({2, 2}))});
  expectRow(OP(UniqueConsecutive), {x, true, true, 1000, becomes(blank(kI32, {4}), i32({5, 2, 5})), i64({0, 1, 1, 2}),
                                    becomes(blank(kI64, {4}), i64({1, 2, 1}))});
  expectRow(OP(UniqueConsecutive), {x, false, true, 1000, becomes(blank(kI32, {4}), i32({5, 2, 5})), blank(kI64, {0}),
                                    becomes(blank(kI64, {4}), i64({1, 2, 1}))});
  expectRow(OP(UniqueDim),
            {i32({1, 1, 1, 9, 0, 9}, {2, 3}), true, true, 1, becomes(blank(kI32, {2, 3}), i32({1, 1, 0, 9}, {2, 2})),
             i64({1, 0, 1}), becomes(blank(kI64, {3}), i64({1, 2}))});
  expectRefusal(OP(Unique), {x, true, true, blank(kI32, {3}), blank(kI64, {4})}, kInvalid, {"valueOut", "room"});
}

}  // namespace
}  // namespace foothill::test
