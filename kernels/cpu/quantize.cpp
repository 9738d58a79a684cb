#include "kernels/cpu/quantize.h"

#include "kernels/cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/quantize.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/float8-inl.h"
#include "kernels/cpu/loop-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::kernels::cpu::HWY_NAMESPACE {

struct ToInt8 {
  template <class V>
  static HWY_INLINE auto apply(V value) {
    const V clamped = hn::Min(hn::Max(value, splatLike(value, -128.0F)), splatLike(value, 127.0F));
    // The adder rounds to even and leaves the integer in the low bits.
    return zeroIfNaN(value, bitsAs<uint32_t>(hn::Add(clamped, splatLike(value, 0x1.8p23F))));
  }
};

template <class Encode>
struct Quantize {
  template <class V>
  static HWY_INLINE auto apply(V x, V scale, V zeroPoint) {
    return Encode::apply(scaled(x, scale, zeroPoint));
  }

  template <class V>
  requires requires(V y) { Encode::applyToTwo(y, y); }
  static HWY_INLINE auto applyToTwo(Step<V> x, Step<V> scale, Step<V> zeroPoint) {
    return Encode::applyToTwo(scaled(x.first, scale.first, zeroPoint.first),
                              scaled(x.second, scale.second, zeroPoint.second));
  }

  template <class V>
  static HWY_INLINE V scaled(V x, V scale, V zeroPoint) {
    return hn::Add(hn::Div(x, scale), zeroPoint);
  }
};

template <class Encode>
Kernel quantizeFrom(DType from) {
  if (from == DType::kF16) return kKernelOf<Quantize<Encode>, Code8, F16, Plain<float>, Plain<float>>;
  if (from == DType::kBF16) return kKernelOf<Quantize<Encode>, Code8, BF16, Plain<float>, Plain<float>>;
  return {};
}

Kernel findQuantize(DType from, DType to, FoothillRounding rounding) {
  switch (to) {
    case DType::kI8:
      return quantizeFrom<ToInt8>(from);
    case DType::kE4M3:
      return quantizeFrom<ToE4M3<true>>(from);
    case DType::kE5M2:
      return quantizeFrom<ToE5M2<true>>(from);
    case DType::kHiFloat8:
      return rounding == FOOTHILL_ROUND_HYBRID ? quantizeFrom<ToHiFloat8<true, true>>(from)
                                               : quantizeFrom<ToHiFloat8<false, true>>(from);
    default:
      return {};
  }
}

}  // namespace foothill::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::kernels::cpu {

Kernel quantizeKernel(DType from, DType to, FoothillRounding rounding) {
  return FOOTHILL_DISPATCH(findQuantize)(from, to, rounding);
}

}  // namespace foothill::kernels::cpu
#endif
