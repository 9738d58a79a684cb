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
    HWY_ALIGN std::byte lanes[kSingles * kSize] = {};
    if (count > 0) std::memcpy(lanes, line + at * kSize, static_cast<size_t>(count * kSize));
    return load(lanes, 0);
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
    HWY_ALIGN std::byte lanes[kSingles * kSize];
    setVector(lanes, 0, Format::narrow(end()));
    std::memcpy(out + at * kSize, lanes, static_cast<size_t>((line.length - at) * kSize));
  }
};

// What add(at, total) adds up over the whole vectors of a line, and the first lanes of `end` for the rest. Short runs
// are summed in F32, and their sums in F64.
template <class Lines, bool kPrefetches, class Add>
HWY_INLINE double lineTotal(const NormLine& line, SingleVector end, Add add) {
  constexpr int64_t kRun = 4 * kSingles * 64;
  const int64_t wholeLength = line.length & -kSingles;
  const std::byte* const next = line.next;
  SingleVector a = hn::IfThenElseZero(hn::FirstN(Singles(), static_cast<size_t>(line.length - wholeLength)), end);
  double total = 0;
  int64_t at = 0;
  do {
    const int64_t stop = std::min(wholeLength, at + kRun);
    SingleVector b = splat(0);
    SingleVector c = b;
    SingleVector d = b;
    for (; at + 4 * kSingles <= stop; at += 4 * kSingles) {
      if constexpr (kPrefetches) prefetchFourVectors(next + at * Lines::kSize, kSingles * Lines::kSize);
      a = add(at, a);
      b = add(at + kSingles, b);
      c = add(at + 2 * kSingles, c);
      d = add(at + 3 * kSingles, d);
    }
    for (; at < stop; at += kSingles) a = add(at, a);
    total += hn::GetLane(hn::SumOfLanes(Singles(), hn::Add(hn::Add(a, b), hn::Add(c, d))));
    a = splat(0);
  } while (at < wholeLength);
  return total;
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
  const double total = lineTotal<Lines, true>(line, endPower, [=](int64_t at, SingleVector sum) HWY_ATTR {
    const SingleVector power = quickExponential(shifted(at));
    if constexpr (!kLogarithm) setVector(powers, at, power);
    return hn::Add(sum, power);
  });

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

// A mean that was summed in F32 is off by a few of its own last places. That is lost in the results' rounding unless
// it lies many deviations from 0, or the squares have left the range of F32.
HWY_INLINE bool sufficesInSingles(double mean, double variance, float epsilon) {
  constexpr double kMostDeviations = 8;
  return mean * mean <= kMostDeviations * kMostDeviations * variance &&
         std::isnormal(static_cast<float>(variance) + epsilon);
}

template <class Format, bool kCentres>
NormStatistics normaliseLine(const NormLine& line, const NormParameters& parameters) {
  using Lines = Widening<Format>;
  using Factors = Widening<Plain<float>>;
  const std::byte* const in = line.in;
  const int64_t wholeLength = line.length & -kSingles;
  const int64_t rest = line.length - wholeLength;
  const auto length = static_cast<double>(line.length);
  const SingleVector end = Lines::loadEnd(in, wholeLength, rest);
  const auto less = [](SingleVector x, float centre) HWY_ATTR { return kCentres ? hn::Sub(x, splat(centre)) : x; };

  float mean = 0;
  if constexpr (kCentres) {
    const auto add = [=](int64_t at, SingleVector sum) HWY_ATTR { return hn::Add(sum, Lines::load(in, at)); };
    mean = static_cast<float>(lineTotal<Lines, false>(line, end, add) / length);
  }
  const auto addSquare = [=](int64_t at, SingleVector sum) HWY_ATTR {
    const SingleVector x = less(Lines::load(in, at), mean);
    return hn::MulAdd(x, x, sum);
  };
  const double variance = lineTotal<Lines, true>(line, hn::Mul(less(end, mean), less(end, mean)), addSquare) / length;
  float scale = 1 / std::sqrt(static_cast<float>(variance) + parameters.epsilon);
  float shift = -0.0F;  // what rounding the mean to F32 takes from each result
  if (kCentres && !sufficesInSingles(mean, variance, parameters.epsilon)) {
    const Deviations exact = deviationsOf<Format>(line);
    mean = static_cast<float>(exact.mean());
    scale = static_cast<float>(1 / std::sqrt(exact.variance() + parameters.epsilon));
    shift = static_cast<float>((mean - exact.mean()) * scale);
  }

  const std::byte* const weight = parameters.weight;
  const std::byte* const bias = parameters.bias;
  const auto finished = [=](SingleVector x, auto factorsOf) HWY_ATTR {
    const SingleVector y = kCentres ? hn::MulAdd(less(x, mean), splat(scale), splat(shift)) : hn::Mul(x, splat(scale));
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
