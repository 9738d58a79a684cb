// How far a product with quantised weights may be from the true one.
#include <algorithm>
#include <cmath>
#include <random>

#include "tests/support/harness.h"
#include "tests/support/named.h"

namespace foothill::test {
namespace {

struct QuantisedShape {
  int64_t rows;
  int64_t depth;
  int64_t columns;
  int64_t group;
};

// One and two rows, tiles with ragged edges, a depth that ends within a run, and one of several slabs.
constexpr QuantisedShape kQuantisedShapes[] = {
    {1, 576, 70, 32}, {2, 354, 38, 96}, {13, 200, 74, 64}, {9, 2112, 6, 128}, {1, 2, 2, 32}};

class QuantisedProduct {
 public:
  QuantisedProduct(const QuantisedShape& shape, aclDataType codeType, bool alongDepth, aclDataType dtype = kF16)
      : s(shape),
        x(blank(dtype, {s.rows, s.depth})),
        scales(blank(dtype, {(s.depth - 1) / s.group + 1, s.columns})),
        codes(s.depth * s.columns),
        codeType_(codeType),
        alongDepth_(alongDepth) {
    const int half = codeType == kI8 ? 128 : 8;
    for (size_t i = 0; i < x.size(); ++i) x.set(i, std::normal_distribution()(random_));
    for (size_t i = 0; i < scales.size(); ++i) scales.set(i, std::uniform_real_distribution(0.5, 1.0)(random_) / half);
    for (int& code : codes) code = std::uniform_int_distribution(-half, half - 1)(random_);
  }

  // Each column then shows the error of one element of x.
  void keepOneCodeOfEachColumn() {
    std::fill(codes.begin(), codes.end(), 0);
    for (int64_t n = 0; n < s.columns; ++n) codes[n * 5 % s.depth * s.columns + n] = 1;
  }

  // No result depends on it, so none can hide what it costs its neighbours.
  void addOutlier(int64_t k, double value) {
    for (int64_t row = 0; row < s.rows; ++row) x.set(row * s.depth + k, value);
    std::fill_n(codes.begin() + k * s.columns, s.columns, 0);
  }

  [[nodiscard]] DeviceTensor weights(const Shape& leading = {}) const {
    const int64_t perByte = codeType_ == kI8 ? 1 : 2;
    HostTensor bytes = full(kI8, {s.depth * s.columns / perByte}, 0);
    for (int64_t i = 0; i < s.depth * s.columns; ++i) {
      const int code = codes[alongDepth_ ? i % s.depth * s.columns + i / s.depth : i];
      bytes.bytes[i / perByte] |= perByte == 1 ? code : (code & 15) << (i % 2 * 4);
    }
    Shape shape = leading;
    Shape strides(leading.size(), s.depth * s.columns);
    shape.insert(shape.end(), {s.depth, s.columns});
    strides.insert(strides.end(), {alongDepth_ ? 1 : s.columns, alongDepth_ ? s.depth : 1});
    const DeviceTensor memory = upload(bytes);
    return memory.describedBy({codeType_, shape, strides, 0, {s.depth * s.columns}, ACL_FORMAT_ND, memory.data()});
  }

  [[nodiscard]] HostTensor result() const {
    return run(OP(WeightQuantBatchMatmulV2), {x, weights(), scales, nullptr, nullptr, nullptr, nullptr, s.group,
                                              blank(x.dtype, {s.rows, s.columns})});
  }

  struct Truth {
    double value = 0;
    double bound = 0;  // before the result is rounded
  };

  // `share` is of the magnitude that a quarter of a row reaches.
  [[nodiscard]] std::vector<Truth> truths(double share = 0x1p-11) const {
    const std::vector<double> left = doubles(x), scale = doubles(scales);
    std::vector<Truth> all(s.rows * s.columns);
    for (int64_t row = 0; row < s.rows; ++row) {
      const double* values = &left[row * s.depth];
      std::vector<double> sizes;
      for (int64_t k = 0; k < s.depth; ++k) {
        if (values[k] != 0 && std::isfinite(values[k])) sizes.push_back(std::abs(values[k]));
      }
      std::sort(sizes.rbegin(), sizes.rend());
      const double moves = sizes.empty() ? 0 : share * sizes[(sizes.size() - 1) / 4];
      for (int64_t i = 0; i < s.depth * s.columns; ++i) {
        const int64_t k = i / s.columns, n = i % s.columns;
        const double weight = codes[i] * scale[k / s.group * s.columns + n];
        all[row * s.columns + n].value += values[k] * weight;
        all[row * s.columns + n].bound += (moves + 0x1p-20 * std::abs(values[k])) * std::abs(weight);
      }
    }
    return all;
  }

  void expectWithinBound() const { expectWithinBound(result(), truths()); }

  void expectWithinBound(const HostTensor& actual, const std::vector<Truth>& wanted) const {
    for (size_t i = 0; i < wanted.size(); ++i) {
      const Tolerance tolerance{.ulps = 1, .absolute = std::isfinite(wanted[i].bound) ? wanted[i].bound : 0};
      ASSERT_EQ(
          difference(tensorOf(actual.dtype, {actual.get(i)}), tensorOf(actual.dtype, {wanted[i].value}), tolerance), "")
          << "element " << i << " with a depth of " << s.depth << ", " << nameOf(codeType_) << ", " << alongDepth_;
    }
  }

  // The root mean square of the errors, over that of rounding the true results.
  [[nodiscard]] double errorOverRounding() const {
    const std::vector<double> actual = doubles(result());
    const std::vector<Truth> wanted = truths();
    double ours = 0, least = 0;
    for (size_t i = 0; i < wanted.size(); ++i) {
      ours += std::pow(actual[i] - wanted[i].value, 2);
      least += std::pow(doubles(tensorOf(x.dtype, {wanted[i].value}))[0] - wanted[i].value, 2);
    }
    return std::sqrt(ours / least);
  }

  QuantisedShape s;
  HostTensor x;
  HostTensor scales;
  std::vector<int> codes;  // row-major

 private:
  static std::vector<double> doubles(const HostTensor& tensor) {
    std::vector<double> values(tensor.size());
    for (size_t i = 0; i < values.size(); ++i) values[i] = static_cast<double>(tensor.get(i).re);
    return values;
  }

  aclDataType codeType_;
  bool alongDepth_;
  std::mt19937 random_{20};
};

void forEachQuantisedProduct(aclDataType dtype, const std::function<void(QuantisedProduct&)>& test) {
  for (const QuantisedShape& shape : kQuantisedShapes) {
    for (const aclDataType codes : {kI8, ACL_INT4}) {
      for (const bool alongDepth : {true, false}) {
        QuantisedProduct product(shape, codes, alongDepth, dtype);
        test(product);
      }
    }
  }
}

TEST(QuantisedWeights, KeepTheirBoundBesideOutliers) {
  for (const aclDataType dtype : {kF16, kBF16}) {
    forEachQuantisedProduct(dtype, [&](QuantisedProduct& p) {
      p.addOutlier(0, dtype == kF16 ? -65504 : 1e30);
      for (int64_t k = 33; k < p.s.depth; k += 157) p.addOutlier(k, 3.0 * static_cast<double>(k));
      p.expectWithinBound();
      p.keepOneCodeOfEachColumn();
      p.expectWithinBound();
    });
  }
}

TEST(QuantisedWeights, ErrLittleMoreThanTheResultsOwnRounding) {
  for (const aclDataType codes : {kI8, ACL_INT4}) {
    for (const int64_t rows : {1, 12}) {
      QuantisedProduct p({rows, 192, 768 / rows, 32}, codes, true);
      EXPECT_LT(p.errorOverRounding(), 1.05);
      for (const double outlier : {20.0, 1000.0, 60000.0}) {
        p.addOutlier(40, outlier);
        EXPECT_LT(p.errorOverRounding(), 1.25) << outlier;
      }
    }
  }
}

TEST(QuantisedWeights, LoseNothingOfASparseRow) {
  QuantisedProduct p({1, 64, 2, 32}, kI8, true);
  p.x = full(kF16, p.x.shape, 0);
  p.keepOneCodeOfEachColumn();
  p.addOutlier(0, 60000);
  p.x.set(5, 0x1.004p-10);
  p.expectWithinBound(p.result(), p.truths(0));
}

TEST(QuantisedWeights, TakeTheLargestFactorsAndTheSmallest) {
  for (const auto& [value, scale] : {std::pair{-2047.0, 0x1p-14}, std::pair{0x1p-24, 64.0}, std::pair{0.0, 1.0}}) {
    forEachQuantisedProduct(kF16, [value = value, scale = scale](QuantisedProduct& p) {
      if (p.s.depth > 354) return;
      p.x = full(kF16, p.x.shape, value);
      p.scales = full(kF16, p.scales.shape, scale);
      std::fill(p.codes.begin(), p.codes.end(), *std::min_element(p.codes.begin(), p.codes.end()));
      p.expectWithinBound(p.result(), p.truths(0));
    });
  }
  // Subnormal, and then with products of a step and a scale that would be.
  for (const double factor : {0x1p-128, 0x1p-100}) {
    QuantisedProduct p({1, 64, 8, 32}, kI8, true, kBF16);
    for (size_t i = 0; i < p.x.size(); ++i) p.x.set(i, p.x.get(i).re * factor);
    p.expectWithinBound();
  }
}

TEST(QuantisedWeights, GiveInfinitiesAndNaNWhereTheFormulaDoes) {
  forEachQuantisedProduct(kF16, [](QuantisedProduct& p) {
    if (p.s.depth > 354) return;
    for (const double special : {kInf, -kInf, kNaN}) {
      QuantisedProduct inX = p, inScales = p;
      inX.x.set(inX.x.size() - 1, special);
      inX.codes.back() = 0;
      inX.expectWithinBound();
      inScales.scales.set(1, special);
      inScales.expectWithinBound();
    }
  });
}

TEST(QuantisedWeights, DoNotRoundActivationsForAResultOfF32) {
  for (const int64_t rows : {1, 5, 12}) {
    QuantisedProduct p({rows, 320, 64, 32}, kI8, true, kF32);
    p.keepOneCodeOfEachColumn();
    p.addOutlier(1, 5000);
    std::vector<Number> wanted;
    for (const auto& truth : p.truths()) wanted.emplace_back(truth.value);
    const Named call{{"x", listOf({p.x})},
                     {"weight", listOf({p.weights({1})})},
                     {"antiquantScale", listOf({p.scales.reshaped({1, 10, 64})})},
                     {"groupList", i64({rows})},
                     {"splitItem", 3},
                     {"out", listOf({f32(wanted, {rows, 64})})}};
    expectRowIn(kDense, OP(GroupedMatmulV5), call.of(OP(GroupedMatmulV5)), ulps(4));
  }
}

}  // namespace
}  // namespace foothill::test
