#include "ir/overlap.h"

#include <gtest/gtest.h>

#include <random>
#include <set>
#include <vector>

namespace foothill {
namespace {

struct TestView {
  DType dtype;
  std::vector<int64_t> shape;
  std::vector<int64_t> strides;
  FoothillAddress address;

  FoothillValue value() const {
    return {FOOTHILL_VALUE_ARGUMENT,
            static_cast<int32_t>(dtype),
            static_cast<int32_t>(shape.size()),
            0,
            shape.data(),
            strides.data(),
            nullptr};
  }

  // Every byte of every element, with repeats.
  std::multiset<FoothillAddress> bytes() const {
    std::multiset<FoothillAddress> all;
    for (int64_t ordinal = 0; ordinal < elementCount(shapeOf(value())); ++ordinal) {
      int64_t element = 0;
      int64_t rest = ordinal;
      for (size_t axis = 0; axis < shape.size(); rest /= shape[axis++]) element += rest % shape[axis] * strides[axis];
      for (int byte = 0; byte < sizeOf(dtype); ++byte) all.insert(address + element * sizeOf(dtype) + byte);
    }
    return all;
  }
};

TestView randomView(std::mt19937& random) {
  const auto between = [&](int low, int high) { return std::uniform_int_distribution(low, high)(random); };
  TestView view{std::array{DType::kU8, DType::kF16, DType::kF32}[between(0, 2)], {}, {}, 4096U + between(0, 40)};
  for (int rank = between(0, 3); rank > 0; --rank) {
    view.shape.push_back(between(1, 3));
    view.strides.push_back(view.shape.back() == 1 ? 0 : between(-8, 12));
  }
  return view;
}

bool judgedToOverlap(const TestView& a, const TestView& b) {
  return mayOverlap({a.value(), a.address}, {b.value(), b.address});
}

TEST(Overlap, IsNeverMissed) {
  std::mt19937 random(1);
  int apart = 0;
  for (int trial = 0; trial < 5000; ++trial) {
    const TestView a = randomView(random);
    const TestView b = randomView(random);
    const std::multiset<FoothillAddress> bytes = a.bytes();
    const ByteSpan span = spanOf({a.value(), a.address});
    ASSERT_EQ(span.begin, *bytes.begin());
    ASSERT_EQ(span.end, *bytes.rbegin() + 1);
    if (!mayOverlapItself(a.value())) {
      ASSERT_EQ(std::set(bytes.begin(), bytes.end()).size(), bytes.size()) << trial;
    }
    if (judgedToOverlap(a, b)) continue;
    ++apart;
    for (const FoothillAddress byte : b.bytes()) ASSERT_FALSE(bytes.contains(byte)) << trial;
  }
  EXPECT_GT(apart, 1000);
}

TEST(Overlap, SeesThroughViewsThatTakeTurns) {
  const auto columns = [](uint64_t first) { return TestView{DType::kF32, {100, 4}, {12, 1}, 4096U + 4U * first}; };
  EXPECT_FALSE(judgedToOverlap(columns(0), columns(4)));
  EXPECT_FALSE(judgedToOverlap(columns(8), columns(0)));
  EXPECT_TRUE(judgedToOverlap(columns(0), columns(3)));
  EXPECT_TRUE(judgedToOverlap(columns(0), columns(9)));
  EXPECT_FALSE(judgedToOverlap({DType::kF16, {50}, {2}, 4096}, {DType::kF16, {50}, {2}, 4098}));
}

TEST(Overlap, OnlyTheVerySameElementsCoincide) {
  const auto coincides = [](const TestView& in, const TestView& out) {
    return coincide({in.value(), in.address}, {out.value(), out.address});
  };
  const TestView square{DType::kF32, {3, 3}, {3, 1}, 4096};
  EXPECT_TRUE(coincides({DType::kI32, {3, 3}, {3, 1}, 4096}, square));
  EXPECT_TRUE(coincides(square, {DType::kF32, {1, 3, 3}, {0, 3, 1}, 4096}));
  EXPECT_FALSE(coincides({DType::kF32, {3, 3}, {1, 3}, 4096}, square));
  EXPECT_FALSE(coincides({DType::kF32, {3}, {1}, 4096}, square));
  EXPECT_FALSE(coincides({DType::kF16, {3, 3}, {3, 1}, 4096}, square));
}

}  // namespace
}  // namespace foothill
