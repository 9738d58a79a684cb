// Products that are large enough for tiles, in each way of reading their sides.
#include <cmath>
#include <random>

#include "tests/support/harness.h"

namespace foothill::test {
namespace {

// Small whole numbers times a power of two, so that sums are exact in any order.
struct WholeSides {
  WholeSides(int64_t rows, int64_t depth, int64_t columns)
      : rows(rows), depth(depth), columns(columns), a(rows * depth), b(depth * columns) {
    std::mt19937 random(depth);
    for (double& value : a) value = static_cast<int>(random() % 7) - 3;
    for (double& value : b) value = static_cast<int>(random() % 7) - 3;
  }

  void expectProduct(aclDataType dtype, aclDataType result, const std::vector<Layout>& layouts) const {
    std::vector<double> sums(rows * columns);
    for (int64_t i = 0; i < rows * depth; ++i) {
      const double* right = &b[i % depth * columns];
      double* sum = &sums[i / depth * columns];
      for (int64_t n = 0; n < columns; ++n) sum[n] += a[i] * right[n];
    }
    const HostTensor left = tensorOf(dtype, {a.begin(), a.end()}, {rows, depth});
    const HostTensor right = tensorOf(dtype, {b.begin(), b.end()}, {depth, columns});
    const HostTensor wanted = tensorOf(result, {sums.begin(), sums.end()}, {rows, columns});
    for (const Layout layout : layouts) {
      SCOPED_TRACE(toString({rows, depth, columns}) + nameOf(dtype));
      expectRowIn(kDense, OP(Mm), {left, upload(right, layout), wanted, 0});
      if (layout != kDense) expectRowIn(layout, OP(Mm), {left, right, wanted, 0});
    }
  }

  int64_t rows;
  int64_t depth;
  int64_t columns;
  std::vector<double> a;
  std::vector<double> b;
};

TEST(Tiles, ReadEveryLayoutToItsRaggedEdges) {
  for (const WholeSides& sides :
       {WholeSides(5, 197, 112), WholeSides(13, 661, 21), WholeSides(50, 34, 96), WholeSides(9, 7, 67),
        WholeSides(20, 32, 32), WholeSides(4, 256, 1030), WholeSides(7, 287, 130), WholeSides(30, 290, 33)}) {
    for (const aclDataType dtype : {kBF16, kF16, kF32}) {
      sides.expectProduct(dtype, dtype, {kDense, kTransposed, kStrided, kOffset});
    }
  }
}

// Some processors' dot products of BF16 take subnormal factors, products and sums for zero.
TEST(Tiles, KeepSubnormalNumbersOfBF16) {
  const struct {
    const char* why;
    double left;
    double right;
  } cases[] = {{"subnormal left", 0x1p-132, 0x1p100},
               {"subnormal right", 0x1p100, 0x1p-132},
               {"subnormal products", 0x1p-70, 0x1p-62},
               {"the least that stay normal", 0x1p-56, 0x1p-56}};
  for (const auto& [why, left, right] : cases) {
    SCOPED_TRACE(why);
    // In a single row and column, so that each place must be examined.
    for (const int64_t depth : {33, 64, 257}) {
      WholeSides sides(14, depth, 96);
      for (int64_t k = 0; k < depth; ++k) {
        sides.a[9 * depth + k] *= left;
        sides.b[k * 96 + 70] *= right;
      }
      for (const aclDataType result : {kBF16, kF32}) sides.expectProduct(kBF16, result, {kDense, kTransposed});
    }
  }
}

TEST(Tiles, AddABiasToAFewDeepRows) {
  constexpr int64_t kRows = 6, kDepth = 300, kColumns = 7;
  const HostTensor bias = tensorOf(kBF16, {0, 1, 2, 3, 4, 5, 6}, {kColumns});
  const auto filled = [](double value, int64_t rows, int64_t columns) {
    const std::vector<double> values(rows * columns, value);
    return tensorOf(kBF16, {values.begin(), values.end()}, {rows, columns});
  };
  std::vector<double> sums(kRows * kColumns);
  for (int64_t i = 0; i < kRows * kColumns; ++i) sums[i] = 75 + static_cast<double>(i % kColumns);
  expectRowIn(kDense, OP(Addmm),
              {bias, filled(0.5, kRows, kDepth), upload(filled(0.5, kDepth, kColumns), kTransposed), HostScalar(1.0F),
               HostScalar(1.0F), tensorOf(kBF16, {sums.begin(), sums.end()}, {kRows, kColumns}), 0});
}

TEST(Tiles, KeepASubnormalDifferenceOfNormalProducts) {
  WholeSides sides(12, 33, 64);
  std::fill(sides.a.begin(), sides.a.end(), 0);
  std::fill(sides.b.begin(), sides.b.end(), 0);
  // (1 + 2^-7)^2 - (1 + 2^-6) = 2^-14, at the largest exponents at which that is subnormal.
  sides.a[31] = 0x1.02p-57, sides.b[31 * 64] = 0x1.02p-56;
  sides.a[32] = -0x1.04p-57, sides.b[32 * 64] = 0x1p-56;
  sides.expectProduct(kBF16, kBF16, {kDense, kTransposed});
}

TEST(Tiles, PadAnOddDepthWithoutTouchingInfinities) {
  WholeSides sides(12, 33, 64);
  sides.a[32] = sides.a[33] = kInf;
  sides.b[32 * 64 + 1] = -kInf;
  sides.b[7] = kNaN;
  sides.expectProduct(kBF16, kBF16, {kDense, kTransposed, kStrided});
}

}  // namespace
}  // namespace foothill::test
