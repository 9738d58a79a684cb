#include "kernels/cpu/norm/gradient.h"

#include "kernels/cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/norm/gradient.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/matmul/elements-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::kernels::cpu::HWY_NAMESPACE {
namespace {

using namespace elements;

static_assert(kLanes <= kShortestGradientLine);

template <class Format, bool kOfSum>
HWY_INLINE Vector unitAt(const GradientLine& line, int64_t at) {
  const Floats d;
  Vector x = Format::load(d, line.x, at);
  if constexpr (kOfSum) x = hn::Add(x, Format::load(d, line.addend, at));
  return hn::Mul(hn::Sub(x, hn::Set(d, line.mean)), hn::Set(d, line.scale));
}

template <class Format, bool kOfSum, bool kWeighted>
GradientMeans measureLine(const GradientLine& given, float* sums) {
  const GradientLine line = given;
  constexpr int64_t kRun = 256 * kLanes;
  const Floats d;
  const float first = hn::GetLane(Format::load(OneFloat(), line.grad, 0)) * (kWeighted ? line.weights[0] : 1);
  Vector differences = hn::Zero(d);
  // `kept` zeroes the lanes that were counted already.
  const auto add = [&](int64_t at, Vector& total, Vector& unitTotal, auto kept) HWY_ATTR {
    const Vector grad = Format::load(d, line.grad, at), unit = kept(unitAt<Format, kOfSum>(line, at));
    const Vector weighted = kWeighted ? hn::Mul(grad, hn::LoadU(d, line.weights + at)) : grad;
    differences = hn::Or(differences, hn::Xor(weighted, hn::Set(d, first)));
    total = hn::Add(total, kept(weighted));
    unitTotal = hn::MulAdd(kept(weighted), unit, unitTotal);
    if constexpr (kWeighted) {
      float *const ofUnit = sums + ((at + kLanes - 1) & -kLanes), *const ofGrad = ofUnit + sumsPitch(line.length);
      hn::StoreU(hn::MulAdd(kept(grad), unit, hn::LoadU(d, ofUnit)), d, ofUnit);
      hn::StoreU(hn::Add(kept(grad), hn::LoadU(d, ofGrad)), d, ofGrad);
    }
  };
  const auto all = [](Vector v) HWY_ATTR { return v; };
  GradientMeans means{};
  for (int64_t at = 0; at < line.length;) {
    const int64_t stop = std::min(line.length, at + kRun);
    Vector a = hn::Zero(d), b = a, unitA = a, unitB = a;
    for (; at + 2 * kLanes <= stop; at += 2 * kLanes) {
      for (int64_t ahead = at; ahead < at + 2 * kLanes; ahead += Format::kPerLine) {
        prefetchLine(Format::at(line.grad, ahead) + kFoldAheadBytes);
        prefetchLine(Format::at(line.x, ahead) + kFoldAheadBytes);
        if constexpr (kOfSum) prefetchLine(Format::at(line.addend, ahead) + kFoldAheadBytes);
        if (kOfSum && line.more != nullptr) prefetchLine(Format::at(line.more, ahead));
      }
      add(at, a, unitA, all);
      add(at + kLanes, b, unitB, all);
    }
    for (; at < stop; at += kLanes) {
      const int64_t start = std::min(at, stop - kLanes);
      const auto counted = hn::FirstN(d, static_cast<size_t>(at - start));
      add(start, a, unitA, [counted](Vector v) HWY_ATTR { return hn::IfThenZeroElse(counted, v); });
    }
    means.ofWeighted += hn::GetLane(hn::SumOfLanes(d, hn::Add(a, b)));
    means.ofWeightedUnit += hn::GetLane(hn::SumOfLanes(d, hn::Add(unitA, unitB)));
  }
  const hn::RebindToUnsigned<Floats> bits;
  const bool equal = hn::AllTrue(bits, hn::Eq(hn::BitCast(bits, differences), hn::Zero(bits)));
  const auto length = static_cast<double>(line.length);
  return {equal ? first : means.ofWeighted / length, means.ofWeightedUnit / length};
}

template <class Format, bool kOfSum>
GradientMeans measure(const GradientLine& line, float* sums) {
  return line.weights != nullptr ? measureLine<Format, kOfSum, true>(line, sums)
                                 : measureLine<Format, kOfSum, false>(line, sums);
}

template <class Format, bool kOfSum>
void finish(const GradientLine& given, float factor, float slope, float level, std::byte* out) {
  const Floats d;
  const GradientLine line = given;
  constexpr bool kFillsLines = std::is_same_v<Format, Singles>;
  const bool streams =
      line.streaming && (reinterpret_cast<uintptr_t>(out) | line.length * sizeof(float)) % kCacheLine == 0;
  for (int64_t next = 0; next < line.length; next += kLanes) {
    const int64_t at = std::min(next, line.length - kLanes);
    const Vector weight = line.weights != nullptr ? hn::LoadU(d, line.weights + at) : hn::Set(d, factor);
    const Vector along = hn::MulAdd(unitAt<Format, kOfSum>(line, at), hn::Set(d, slope), hn::Set(d, level));
    Vector result = hn::Mul(hn::Sub(hn::Mul(Format::load(d, line.grad, at), weight), along), hn::Set(d, line.scale));
    if (kOfSum && line.more != nullptr) result = hn::Add(result, Format::load(d, line.more, at));
    kFillsLines&& streams ? hn::Stream(result, d, reinterpret_cast<float*>(out) + at) : Format::store(result, out, at);
  }
}

// Stores that overlap would wait for each other, so a ragged line's last vector has a place of its own until now.
void closeUp(float* sums, int64_t length) {
  const int64_t rest = length % kLanes;
  std::memmove(sums + length - rest, sums + length - rest + (kLanes - rest), rest * sizeof(float));
}

GradientKernels findGradient(DType dtype, bool ofSum) {
  GradientKernels kernels{};
  withFloats(dtype, [&](auto format) HWY_ATTR {
    using Format = decltype(format);
    kernels = {ofSum ? measure<Format, true> : measure<Format, false>,
               ofSum ? finish<Format, true> : finish<Format, false>, closeUp};
  });
  return kernels;
}

}  // namespace
}  // namespace foothill::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::kernels::cpu {

GradientKernels gradientKernels(DType dtype, bool ofSum) { return FOOTHILL_DISPATCH(findGradient)(dtype, ofSum); }

}  // namespace foothill::kernels::cpu
#endif
