#include "kernels/cpu/matmul/fixed_point.h"

#include <array>
#include <bit>
#include <cmath>

#include "kernels/cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/matmul/fixed_point.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/matmul/words-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::kernels::cpu::HWY_NAMESPACE {
namespace {

using namespace words;
using Integers = hn::RebindToSigned<Floats>;

// The bits of magnitudes are ordered as the magnitudes are, and this much is a factor of two.
constexpr int32_t kDoubling = 1 << 23;
constexpr int32_t kInfinity = 255 * kDoubling;
constexpr int kRunVectors = kRun / kLanes;
// Three sets of words hold any run of F16 exactly.
constexpr size_t kMostRemaindersOfRun = 2;

HWY_INLINE hn::Vec<Integers> magnitudeBits(Vector x) { return bitsAs<int32_t>(hn::Abs(x)); }

// Folds the magnitudes of whole runs, in two chains since one would wait for itself.
template <class Fold>
HWY_INLINE std::array<hn::Vec<Integers>, 2> foldMagnitudes(const float* x, int64_t count, const Fold& fold) {
  std::array chains{hn::Zero(Integers()), hn::Zero(Integers())};
  for (int64_t i = 0; i < count; i += 2 * kLanes) {
    chains[0] = fold(chains[0], magnitudeBits(hn::LoadU(Floats(), x + i)));
    chains[1] = fold(chains[1], magnitudeBits(hn::LoadU(Floats(), x + i + kLanes)));
  }
  return chains;
}

HWY_INLINE int64_t countFrom(const float* x, int64_t count, int32_t bits) {
  const auto most = hn::Set(Integers(), bits - 1);
  const auto [even, odd] = foldMagnitudes(x, count, [&](auto sum, auto magnitude) HWY_ATTR {
    return hn::Sub(sum, hn::ShiftRight<31>(hn::Sub(most, magnitude)));
  });
  return hn::GetLane(hn::SumOfLanes(Integers(), hn::Add(even, odd)));
}

HWY_INLINE int32_t peakOf(const float* x, int64_t count) {
  const auto [even, odd] =
      foldMagnitudes(x, count, [](auto peak, auto magnitude) HWY_ATTR { return hn::Max(peak, magnitude); });
  return hn::GetLane(hn::MaxOfLanes(Integers(), hn::Max(even, odd)));
}

// The search begins at the largest tolerance that any run could need.
HWY_INLINE float toleranceOf(const float* x, int64_t count, int32_t peak) {
  const int64_t nonzero = countFrom(x, count, 1);
  // Among few elements, a quarter could all be outliers.
  const int64_t enough = std::max((nonzero + 3) / 4, std::min<int64_t>(nonzero, 16));
  for (int32_t bits = (peak & kInfinity) - 3 * kDoubling; bits > 0; bits -= kDoubling) {
    if (countFrom(x, count, bits) >= enough) return std::bit_cast<float>(bits) * 0x1p-11F;
  }
  return 0;
}

// From the order of the depth to that of FixedRows.
void pairUp([[maybe_unused]] DType codes, uint32_t* words, int64_t count) {
#if HWY_TARGET == HWY_SCALAR
  const int apart = codes == DType::kI4 ? 4 : 2;
  for (int64_t first = 0; first < count; first += apart) {
    uint16_t elements[8];
    std::memcpy(elements, words + first, apart * sizeof(uint32_t));
    for (int i = 0; i < apart; ++i) words[first + i] = elements[i] | uint32_t{elements[i + apart]} << 16;
  }
#else
  alignas(16) static constexpr uint32_t kShuffles[2][4] = {{0x05040100, 0x07060302, 0x0D0C0908, 0x0F0E0B0A},
                                                           {0x09080100, 0x0B0A0302, 0x0D0C0504, 0x0F0E0706}};
  const WordLanes d;
  const Words shuffle = hn::LoadDup128(d, kShuffles[codes == DType::kI4]);
  for (int64_t i = 0; i < count; i += kLanes)
    hn::StoreU(hn::TableLookupBytes(hn::LoadU(d, words + i), shuffle), d, words + i);
#endif
}

// Leaves in x what rounding has lost, and returns whether any of that exceeds the tolerance.
HWY_INLINE bool roundRun(Vector (&x)[kRunVectors], float tolerance, uint32_t* words, float& step) {
  const Floats d;
  const Integers integers;
  const hn::Rebind<int16_t, Floats> halves;
  // The least peak keeps the step and its reciprocal normal.
  auto peak = hn::Set(integers, 15 * kDoubling);
  FOOTHILL_UNROLLED for (int i = 0; i < kRunVectors; ++i) peak = hn::Max(peak, magnitudeBits(x[i]));
  // With a little room at the top, both bytes of an integer can be taken as signed.
  peak = hn::Add(peak, hn::Set(integers, kDoubling >> 6));
  const auto stepBits =
      hn::Sub(hn::And(hn::MaxOfLanes(integers, peak), hn::Set(integers, kInfinity)), hn::Set(integers, 14 * kDoubling));
  const Vector steps = bitsAs<float>(stepBits);
  const Vector reciprocal = bitsAs<float>(hn::Sub(hn::Set(integers, 254 * kDoubling), stepBits));
  step = hn::GetLane(steps);

  // A sum with this is a whole number, whose low bits are the integer.
  const Vector rounder = hn::Set(d, 0x1.8p23F);
  Vector worst = hn::Zero(d);
  FOOTHILL_UNROLLED for (int i = 0; i < kRunVectors; ++i) {
    const Vector whole = hn::MulAdd(x[i], reciprocal, rounder);
    const auto rounded = hn::DemoteTo(halves, hn::Sub(bitsAs<int32_t>(whole), bitsAs<int32_t>(rounder)));
    HWY_ALIGN int16_t elements[kLanes];
    hn::Store(rounded, halves, elements);
    std::memcpy(reinterpret_cast<std::byte*>(words) + i * sizeof elements, elements, sizeof elements);
    x[i] = hn::NegMulAdd(hn::Sub(whole, rounder), steps, x[i]);
    worst = hn::Max(worst, hn::Abs(x[i]));
  }
  return !hn::AllTrue(d, hn::Le(worst, hn::Set(d, tolerance)));
}

bool roundRow(const float* x, int64_t runs, DType codes, bool exact, const FixedRows& to) {
  const int32_t peak = peakOf(x, runs * kRun);
  if (peak >= kInfinity) return false;
  const float tolerance = exact ? 0 : toleranceOf(x, runs * kRun, peak);
  std::vector<Remainder>& remainders = *to.remainders;
  remainders.clear();
  for (int64_t run = 0; run < runs; ++run) {
    Vector rest[kRunVectors];
    FOOTHILL_UNROLLED for (int i = 0; i < kRunVectors; ++i) rest[i] = hn::LoadU(Floats(), x + run * kRun + i * kLanes);
    for (bool more = roundRun(rest, tolerance, to.words.data + run * kRunWords, to.steps.data[run]); more;) {
      if (remainders.size() == kMostRemaindersOfRun * runs) return false;
      Remainder remainder{.run = run};
      more = roundRun(rest, tolerance, remainder.words, remainder.step);
      pairUp(codes, remainder.words, kRunWords);
      remainders.push_back(remainder);
    }
  }
  pairUp(codes, to.words.data, runs * kRunWords);
  return true;
}

bool areFinite(FloatRows values, int64_t rows, int64_t columns) {
  const int64_t whole = columns & -kRun;
  for (int64_t row = 0; row < rows; ++row) {
    if (peakOf(values[row], whole) >= kInfinity) return false;
    for (int64_t column = whole; column < columns; ++column) {
      if (!std::isfinite(values[row][column])) return false;
    }
  }
  return true;
}

}  // namespace
}  // namespace foothill::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::kernels::cpu {

bool toFixedPoint(const float* x, int64_t runs, DType codes, bool exact, const FixedRows& to) {
  return FOOTHILL_DISPATCH(roundRow)(x, runs, codes, exact, to);
}

bool allFinite(FloatRows values, int64_t rows, int64_t columns) {
  return FOOTHILL_DISPATCH(areFinite)(values, rows, columns);
}

}  // namespace foothill::kernels::cpu
#endif
