#include <complex>
#include <numbers>

#include "tests/support/harness.h"
#include "tests/support/slopes.h"

namespace foothill::test {
namespace {

using Wave = std::vector<std::complex<double>>;

std::complex<double> binOf(const Wave& wave, int64_t bin) {
  std::complex<double> total;
  const int64_t length = std::ssize(wave);
  for (int64_t k = 0; k < length; ++k) {
    total += wave[k] * std::polar(1.0, -2 * std::numbers::pi * static_cast<double>(k * bin % length) /
                                           static_cast<double>(length));
  }
  return total;
}

TEST(Rfft1D, OfFourNumbers) {
  expectRow(findOp("aclRfft1D"), {f32({1, 2, 3, 4}), 4, 0, 1, f32({10, 0, -2, 2, -2, 0}, {3, 2})}, within(1e-6));
  expectAccepted(findOp("aclRfft1D"), {blank(kF32, {0, 4}), 4, -1, 1, blank(kF32, {0, 3, 2})});
}

// 53 and 106 have a large prime factor.
TEST(Rfft1D, CutsOrPadsAMiddleAxisToAnyLength) {
  constexpr int64_t kGiven = 60;
  const Shape shape{2, kGiven, 2};
  const Reals x = exactReals(shape, 1);
  for (const int64_t n : {1, 2, 7, 53, 60, 64, 106}) {
    const int64_t norm = 1 + n % 3, bins = n / 2 + 1;
    const double divisor = std::pow(n, std::array{0.0, 1.0, 0.5}[norm - 1]);
    Reals want;
    for (int64_t k = 0; k < 4 * bins; ++k) {
      Wave wave(n);
      for (int64_t t = 0; t < std::min(n, kGiven); ++t) wave[t] = x[(k / 2 / bins * kGiven + t) * 2 + k % 2];
      const std::complex<double> bin = binOf(wave, k / 2 % bins) / divisor;
      want.insert(want.end(), {bin.real(), bin.imag()});
    }
    for (const aclDataType dtype : {kF32, kF64}) {
      expectRow(findOp("aclRfft1D"), {rounded(dtype, shape, x), n, 1, norm, rounded(dtype, {2, bins, 2, 2}, want)},
                within(dtype == kF32 ? 2e-6 : 1e-12));
    }
  }
}

struct StftCase {
  int64_t size;
  int64_t hop;
  int64_t windowSize;
  bool hasWindow;
  bool normalized;
  bool onesided;
  bool returnComplex;
  aclDataType dtype = kF32;

  void expect() const {
    constexpr int64_t kLength = 70;
    const bool complex = dtype == kC64;
    const Reals re = exactReals({2, kLength}, 1), im = exactReals({2, kLength}, 2, complex ? 1 : 0);
    const Reals window = hasWindow ? exactReals({windowSize}, 3) : Reals(windowSize, 1);
    const int64_t frames = (kLength - size) / hop + 1, bins = onesided ? size / 2 + 1 : size,
                  before = (size - windowSize) / 2;
    std::vector<Number> signal, want;
    for (size_t k = 0; k < re.size(); ++k) signal.emplace_back(re[k], im[k]);
    for (int64_t k = 0; k < 2 * bins * frames; ++k) {
      const int64_t first = k / frames / bins * kLength + k % frames * hop + before;
      Wave wave(size);
      for (int64_t t = 0; t < windowSize; ++t)
        wave[before + t] = std::complex(re[first + t], im[first + t]) * window[t];
      const std::complex<double> bin = binOf(wave, k / frames % bins) / (normalized ? std::sqrt(size) : 1);
      want.emplace_back(bin.real(), returnComplex ? bin.imag() : 0);
      if (!returnComplex) want.emplace_back(bin.imag());
    }
    expectRow(
        findOp("aclStft"),
        {tensorOf(dtype, signal, {2, kLength}), hasWindow ? Arg(rounded(kF32, {windowSize}, window)) : Arg(nullptr),
         returnComplex ? c64(want, {2, bins, frames}) : f32(want, {2, bins, frames, 2}), size, hop, windowSize,
         normalized, onesided, returnComplex},
        within(3e-6));
  }
};

TEST(Stft, FollowsItsFormula) {
  StftCase{16, 9, 16, true, false, true, true}.expect();
  StftCase{12, 20, 7, true, true, false, false}.expect();
  StftCase{9, 30, 4, false, false, true, false}.expect();
  StftCase{10, 30, 10, false, false, false, true}.expect();
  StftCase{59, 11, 50, true, true, false, true, kC64}.expect();
}

TEST(Stft, Refusals) {
  const Op& op = findOp("aclStft");
  expectRefusal(op, {blank(kF32, {3}), nullptr, blank(kC64, {3, 1}), 4, 1, 4, false, true, true}, kInvalid, {"nFft"});
  expectRefusal(op, {blank(kC64, {4}), nullptr, blank(kC64, {3, 1}), 4, 1, 4, false, true, true}, kInvalid,
                {"onesided"});
  expectRefusal(op, {blank(kF32, {4}), blank(kF32, {3}), blank(kC64, {3, 1}), 4, 1, 4, false, true, true}, kInvalid,
                {"window"});
}

}  // namespace
}  // namespace foothill::test
