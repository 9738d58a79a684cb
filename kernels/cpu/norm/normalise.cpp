#include "kernels/cpu/norm/normalise.h"

#include <algorithm>
#include <cmath>

#include "kernels/cpu/reduce/moments.h"
#include "kernels/cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/norm/normalise.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/exp-inl.h"
#include "kernels/cpu/formats-inl.h"
#include "kernels/cpu/reduce/elements-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::kernels::cpu::HWY_NAMESPACE {
namespace {

using Singles = hn::ScalableTag<float>;
using SingleVector = hn::Vec<Singles>;
constexpr int64_t kSingles = kLanesOf<float>;

HWY_INLINE SingleVector splat(float value) { return hn::Set(Singles(), value); }

// A line, read and written as F32 vectors. A `count` below a whole vector means the line's ragged end.
template <class Format>
struct Widening {
  using Stored = typename Format::Stored;
  using Tag = hn::Rebind<Stored, Singles>;
  static constexpr int64_t kSize = sizeof(Stored);

  static HWY_INLINE SingleVector load(const std::byte* line, int64_t at) {
    return Format::widen(vectorAt<Stored, Tag>(line, at));
  }
  static HWY_INLINE SingleVector loadEnd(const std::byte* line, int64_t at, int64_t count) {
#if HWY_TARGET == HWY_AVX3  // only its masks keep a load or store from touching the other lanes
    return Format::widen(hn::MaskedLoad(hn::FirstN(Tag(), static_cast<size_t>(count)), Tag(),
                                        reinterpret_cast<const Stored*>(line) + at));
#else
    HWY_ALIGN std::byte lanes[kSingles * kSize] = {};
    if (count > 0) std::memcpy(lanes, line + at * kSize, static_cast<size_t>(count * kSize));
    return load(lanes, 0);
#endif
  }

  // Stores whole(at) for each whole vector, and then as much of end() as remains.
  template <class Whole, class End>
  static HWY_INLINE void write(const NormLine& line, Whole whole, End end) {
    std::byte* const out = line.out;
    const int64_t wholeLength = line.length & -kSingles;
    int64_t at = 0;
    if constexpr (kSingles * kSize >= 16) {
      if (line.streaming && (reinterpret_cast<uintptr_t>(out) | (line.length * kSize)) % (kSingles * kSize) == 0) {
        for (; at < wholeLength; at += kSingles) {
          hn::Stream(Format::narrow(whole(at)), Tag(), reinterpret_cast<Stored*>(out) + at);
        }
      }
    }
#pragma GCC unroll 2
    for (; at < wholeLength; at += kSingles) setVector(out, at, Format::narrow(whole(at)));
    if (at == line.length) return;
#if HWY_TARGET == HWY_AVX3
    hn::BlendedStore(Format::narrow(end()), hn::FirstN(Tag(), static_cast<size_t>(line.length - at)), Tag(),
                     reinterpret_cast<Stored*>(out) + at);
#else
    HWY_ALIGN std::byte lanes[kSingles * kSize];
    setVector(lanes, 0, Format::narrow(end()));
    std::memcpy(out + at * kSize, lanes, static_cast<size_t>((line.length - at) * kSize));
#endif
  }
};

// A sum, and for a centred norm a second one.
struct VectorSums {
  SingleVector first;
  SingleVector second;
};

struct LineSums {
  double first;
  double second;
};

// What add(at, sums) adds up over the whole vectors of a line, and the first lanes of `end` for the rest. Short runs
// are summed in F32, and their sums in F64.
template <class Lines, bool kBoth, class Add>
HWY_INLINE LineSums lineSums(const NormLine& line, VectorSums end, Add add) {
  constexpr int64_t kRun = 4 * kSingles * 64;
  const int64_t wholeLength = line.length & -kSingles;
  const std::byte* const next = line.next;
  const auto inEnd = hn::FirstN(Singles(), static_cast<size_t>(line.length - wholeLength));
  const auto totalOf = [](SingleVector a, SingleVector b, SingleVector c, SingleVector d) HWY_ATTR {
    return hn::GetLane(hn::SumOfLanes(Singles(), hn::Add(hn::Add(a, b), hn::Add(c, d))));
  };
  const VectorSums zeros{splat(0), splat(0)};
  VectorSums a{hn::IfThenElseZero(inEnd, end.first), hn::IfThenElseZero(inEnd, end.second)};
  LineSums totals{};
  int64_t at = 0;
  do {
    const int64_t stop = std::min(wholeLength, at + kRun);
    VectorSums b = zeros;
    VectorSums c = zeros;
    VectorSums d = zeros;
    for (; at + 4 * kSingles <= stop; at += 4 * kSingles) {
      prefetchFourVectors(next + at * Lines::kSize, kSingles * Lines::kSize);
      add(at, a);
      add(at + kSingles, b);
      add(at + 2 * kSingles, c);
      add(at + 3 * kSingles, d);
    }
    for (; at < stop; at += kSingles) add(at, a);
    totals.first += totalOf(a.first, b.first, c.first, d.first);
    if constexpr (kBoth) totals.second += totalOf(a.second, b.second, c.second, d.second);
    a = zeros;
  } while (at < wholeLength);
  return totals;
}

// A NaN may be lost here, since it spoils the sum in any case.
template <class Lines>
HWY_INLINE SingleVector greatestOf(const std::byte* in, int64_t wholeLength, SingleVector end) {
  SingleVector a = end;
  SingleVector b = end;
  SingleVector c = end;
  SingleVector d = end;
  int64_t at = 0;
  for (; at + 4 * kSingles <= wholeLength; at += 4 * kSingles) {
    a = hn::Max(a, Lines::load(in, at));
    b = hn::Max(b, Lines::load(in, at + kSingles));
    c = hn::Max(c, Lines::load(in, at + 2 * kSingles));
    d = hn::Max(d, Lines::load(in, at + 3 * kSingles));
  }
  for (; at < wholeLength; at += kSingles) a = hn::Max(a, Lines::load(in, at));
  return hn::MaxOfLanes(Singles(), hn::Max(hn::Max(a, b), hn::Max(c, d)));
}

template <class Format, bool kLogarithm>
void softmaxLine(const NormLine& line, std::byte* powers) {
  using Lines = Widening<Format>;
  const std::byte* const in = line.in;
  const int64_t wholeLength = line.length & -kSingles;
  const int64_t rest = line.length - wholeLength;
  const SingleVector end = hn::IfThenElse(hn::FirstN(Singles(), static_cast<size_t>(rest)),
                                          Lines::loadEnd(in, wholeLength, rest), splat(-INFINITY));
  const SingleVector greatest = greatestOf<Lines>(in, wholeLength, end);
  const auto shifted = [=](int64_t at) HWY_ATTR { return hn::Sub(Lines::load(in, at), greatest); };

  const SingleVector endPower = quickExponential(hn::Sub(end, greatest));
  const auto addPower = [=](int64_t at, VectorSums& sums) HWY_ATTR {
    const SingleVector power = quickExponential(shifted(at));
    if constexpr (!kLogarithm) setVector(powers, at, power);
    sums.first = hn::Add(sums.first, power);
  };
  const double total = lineSums<Lines, false>(line, {endPower, endPower}, addPower).first;

  if constexpr (kLogarithm) {
    const SingleVector logarithm = splat(std::log(static_cast<float>(total)));
    Lines::write(
        line, [=](int64_t at) HWY_ATTR { return hn::Sub(shifted(at), logarithm); },
        [=]() HWY_ATTR { return hn::Sub(hn::Sub(end, greatest), logarithm); });
  } else {
    const SingleVector scale = splat(static_cast<float>(1 / total));
    Lines::write(
        line, [=](int64_t at) HWY_ATTR { return hn::Mul(vectorAt<float>(powers, at), scale); },
        [=]() HWY_ATTR { return hn::Mul(endPower, scale); });
  }
}

template <class Format>
HWY_NOINLINE Deviations deviationsOf(const NormLine& line) {
  Deviations deviations;
  if constexpr (std::is_same_v<Format, Plain<float>>) {
    addDeviations(deviations, line.in, line.length);
  } else {
    constexpr int64_t kPart = 1024;
    HWY_ALIGN std::byte singles[kPart * sizeof(float)];
    for (int64_t start = 0; start < line.length; start += kPart) {
      const int64_t count = std::min(kPart, line.length - start);
      int64_t at = 0;
      for (; at + kSingles <= count; at += kSingles)
        setVector(singles, at, Widening<Format>::load(line.in, start + at));
      if (at < count) setVector(singles, at, Widening<Format>::loadEnd(line.in, start + at, count - at));
      addDeviations(deviations, singles, count);
    }
  }
  return deviations;
}

struct Spread {
  double centre;
  double variance;
};

// In one pass, from how far the terms lie from `pivot`. Without centring, the pivot is 0 and stays the centre.
template <class Lines, bool kCentres>
HWY_INLINE Spread spreadAbout(const NormLine& line, SingleVector end, float pivot) {
  const std::byte* const in = line.in;
  const double share = 1 / static_cast<double>(line.length);
  const auto add = [=](int64_t at, VectorSums& sums) HWY_ATTR {
    const SingleVector x = kCentres ? hn::Sub(Lines::load(in, at), splat(pivot)) : Lines::load(in, at);
    sums.first = hn::MulAdd(x, x, sums.first);
    if constexpr (kCentres) sums.second = hn::Add(sums.second, x);
  };
  if constexpr (kCentres) end = hn::Sub(end, splat(pivot));
  const auto [squares, sum] = lineSums<Lines, kCentres>(line, {hn::Mul(end, end), end}, add);
  if constexpr (!kCentres) return {0, squares / static_cast<double>(line.length)};
  const double distance = sum * share;
  return {pivot + distance, squares * share - distance * distance};
}

// Equal terms give exactly their value and 0. The first vector's mean is most often within a deviation of the line's,
// and then little cancels. Otherwise a second pass starts from what the first one found.
template <class Format>
HWY_INLINE Spread centredSpread(const NormLine& line, SingleVector end, float epsilon) {
  using Lines = Widening<Format>;
  float pivot = hn::GetLane(end);
  if (line.length >= kSingles) pivot = hn::GetLane(hn::SumOfLanes(Singles(), Lines::load(line.in, 0))) / kSingles;
  for (int pass = 0; pass < 2; ++pass) {
    const Spread found = spreadAbout<Lines, true>(line, end, pivot);
    const double distance = found.centre - pivot;
    if (distance * distance <= found.variance && std::isnormal(static_cast<float>(found.variance) + epsilon))
      return found;
    pivot = static_cast<float>(found.centre);
  }
  // The squares have left the range of F32, or the terms differ only in their last place.
  const Deviations exact = deviationsOf<Format>(line);
  return {exact.mean(), exact.variance()};
}

template <class Format, bool kCentres>
NormStatistics normaliseLine(const NormLine& line, const NormParameters& parameters) {
  using Lines = Widening<Format>;
  using Factors = Widening<Plain<float>>;
  const std::byte* const in = line.in;
  const int64_t wholeLength = line.length & -kSingles;
  const int64_t rest = line.length - wholeLength;
  const SingleVector end = Lines::loadEnd(in, wholeLength, rest);

  const auto [centre, variance] =
      kCentres ? centredSpread<Format>(line, end, parameters.epsilon) : spreadAbout<Lines, false>(line, end, 0);
  const float square = static_cast<float>(variance) + parameters.epsilon;
  const float scale = !kCentres || std::isnormal(square)
                          ? 1 / std::sqrt(square)
                          : static_cast<float>(1 / std::sqrt(variance + parameters.epsilon));
  const auto mean = static_cast<float>(centre);
  // What rounding the mean to F32 takes from each result.
  const float shift = static_cast<float>(mean - centre) * scale;

  const std::byte* const weight = parameters.weight;
  const std::byte* const bias = parameters.bias;
  const auto finished = [=](SingleVector x, auto factorsOf) HWY_ATTR {
    const SingleVector y =
        kCentres ? hn::MulAdd(hn::Sub(x, splat(mean)), splat(scale), splat(shift)) : hn::Mul(x, splat(scale));
    if (bias != nullptr) return hn::MulAdd(y, factorsOf(weight), factorsOf(bias));
    return weight != nullptr ? hn::Mul(y, factorsOf(weight)) : y;
  };
  Lines::write(
      line,
      [=](int64_t at) HWY_ATTR {
        return finished(Lines::load(in, at),
                        [=](const std::byte* factors) HWY_ATTR { return Factors::load(factors, at); });
      },
      [=]() HWY_ATTR {
        return finished(
            end, [=](const std::byte* factors) HWY_ATTR { return Factors::loadEnd(factors, wholeLength, rest); });
      });
  return {scale, mean};
}

// An F32 weight may bring any NaN.
using AnyBF16 = BFloat16<true>;

template <class Format>
SoftmaxKernel softmaxOf(bool logarithm) {
  return logarithm ? &softmaxLine<Format, true> : &softmaxLine<Format, false>;
}

template <class Format>
NormKernel normOf(bool centres) {
  return centres ? &normaliseLine<Format, true> : &normaliseLine<Format, false>;
}

}  // namespace

SoftmaxKernel findSoftmax(DType dtype, bool logarithm) {
  if (dtype == DType::kF32) return softmaxOf<Plain<float>>(logarithm);
  return dtype == DType::kF16 ? softmaxOf<F16>(logarithm) : softmaxOf<AnyBF16>(logarithm);
}

NormKernel findNorm(DType dtype, bool centres) {
  if (dtype == DType::kF32) return normOf<Plain<float>>(centres);
  return dtype == DType::kF16 ? normOf<F16>(centres) : normOf<AnyBF16>(centres);
}

}  // namespace foothill::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::kernels::cpu {

SoftmaxKernel softmaxKernel(DType dtype, bool logarithm) { return FOOTHILL_DISPATCH(findSoftmax)(dtype, logarithm); }

NormKernel normKernel(DType dtype, bool centres) { return FOOTHILL_DISPATCH(findNorm)(dtype, centres); }

}  // namespace foothill::kernels::cpu
#endif
