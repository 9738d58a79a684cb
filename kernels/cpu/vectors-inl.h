// Highway includes this once for each target.
#if defined(FOOTHILL_KERNELS_CPU_VECTORS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOOTHILL_KERNELS_CPU_VECTORS_INL_H
#undef FOOTHILL_KERNELS_CPU_VECTORS_INL_H
#else
#define FOOTHILL_KERNELS_CPU_VECTORS_INL_H
#endif

#include <hwy/highway.h>

#include <cmath>
#include <type_traits>

// Vector operations that Highway 1.0.3 lacks, or does not make exact on every target.
HWY_BEFORE_NAMESPACE();
namespace foothill::kernels::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class V>
using LaneOf = hn::TFromD<hn::DFromV<V>>;

// As many lanes of T as V has.
template <class T, class V>
using TagLike = hn::Rebind<T, hn::DFromV<V>>;

template <class V>
HWY_INLINE V splatLike(V /*model*/, LaneOf<V> value) {
  return hn::Set(hn::DFromV<V>(), value);
}

template <class T, class V>
HWY_INLINE auto bitsAs(V v) {
  return hn::BitCast(TagLike<T, V>(), v);
}

// Integers to another width: extends by the sign of the source, or keeps the low bits.
template <class To, class V>
HWY_INLINE hn::Vec<TagLike<To, V>> resized(V v) {
  using From = LaneOf<V>;
  if constexpr (sizeof(To) == sizeof(From)) {
    return bitsAs<To>(v);
  } else if constexpr (sizeof(To) < sizeof(From)) {
    return bitsAs<To>(hn::TruncateTo(TagLike<hwy::MakeUnsigned<To>, V>(), bitsAs<hwy::MakeUnsigned<From>>(v)));
  } else if constexpr (sizeof(To) == 8 && sizeof(From) < 4) {
    return resized<To>(resized<std::conditional_t<std::is_signed_v<From>, int32_t, uint32_t>>(v));
  } else {
    using Wide = std::conditional_t<std::is_signed_v<From>, hwy::MakeSigned<To>, hwy::MakeUnsigned<To>>;
    return bitsAs<To>(hn::PromoteTo(TagLike<Wide, V>(), v));
  }
}

// Floating or unsigned lanes; the latter wrap.
template <class V>
HWY_INLINE V product(V a, V b) {
#if HWY_TARGET == HWY_SCALAR
  // C++ would multiply narrow lanes as int, which can overflow.
  using Wide = std::conditional_t<std::is_integral_v<LaneOf<V>>, uint64_t, LaneOf<V>>;
  return splatLike(a, static_cast<LaneOf<V>>(Wide{hn::GetLane(a)} * Wide{hn::GetLane(b)}));
#else
  if constexpr (sizeof(LaneOf<V>) == 1) {
    const hn::Repartition<uint16_t, hn::DFromV<V>> pairs;
    const auto x = hn::BitCast(pairs, a);
    const auto y = hn::BitCast(pairs, b);
    const auto low = hn::Set(pairs, 0xFF);
    const auto odd = hn::Mul(hn::ShiftRight<8>(x), hn::AndNot(low, y));
    return hn::BitCast(hn::DFromV<V>(), hn::OrAnd(odd, hn::Mul(x, y), low));
  } else {
    return hn::Mul(a, b);
  }
#endif
}

#if !HWY_NATIVE_FMA && HWY_TARGET != HWY_SCALAR
// The product of two floats is exact as a double. Rounding the sum to odd makes the final rounding the only one.
template <class V>
HWY_INLINE V fusedThroughDouble(V a, V b, V c) {
  const TagLike<double, V> wide;
  const auto exact = hn::Mul(hn::PromoteTo(wide, a), hn::PromoteTo(wide, b));
  const auto addend = hn::PromoteTo(wide, c);
  const auto sum = hn::Add(exact, addend);
  const auto absorbed = hn::Sub(sum, exact);
  const auto error = hn::Add(hn::Sub(exact, hn::Sub(sum, absorbed)), hn::Sub(addend, absorbed));

  const auto inexact = bitsAs<uint64_t>(hn::VecFromMask(wide, hn::Gt(hn::Abs(error), hn::Zero(wide))));
  const auto overshot = hn::ShiftRight<63>(hn::And(inexact, bitsAs<uint64_t>(hn::Xor(sum, error))));
  const auto odd = hn::Or(hn::Sub(bitsAs<uint64_t>(sum), overshot), hn::ShiftRight<63>(inexact));
  return hn::DemoteTo(hn::DFromV<V>(), bitsAs<double>(odd));
}
#endif

// a * b + c with one rounding, also where the machine has no such instruction.
template <class V>
HWY_INLINE V fused(V a, V b, V c) {
#if HWY_TARGET == HWY_SCALAR
  return splatLike(a, std::fma(hn::GetLane(a), hn::GetLane(b), hn::GetLane(c)));
#elif HWY_NATIVE_FMA
  return hn::MulAdd(a, b, c);
#else
  const hn::Half<hn::DFromV<V>> half;
  const auto onHalf = [](auto x, auto y, auto z) HWY_ATTR {
    if constexpr (sizeof(LaneOf<V>) == 4) {
      return fusedThroughDouble(x, y, z);
    } else {
      return splatLike(x, std::fma(hn::GetLane(x), hn::GetLane(y), hn::GetLane(z)));
    }
  };
  return hn::Combine(hn::DFromV<V>(), onHalf(hn::UpperHalf(half, a), hn::UpperHalf(half, b), hn::UpperHalf(half, c)),
                     onHalf(hn::LowerHalf(half, a), hn::LowerHalf(half, b), hn::LowerHalf(half, c)));
#endif
}

// Complex lanes, with their parts apart.
template <class V>
struct Complex {
  V real;
  V imaginary;
};

template <class V>
HWY_INLINE Complex<V> product(Complex<V> a, Complex<V> b) {
  return {hn::Sub(hn::Mul(a.real, b.real), hn::Mul(a.imaginary, b.imaginary)),
          hn::Add(hn::Mul(a.real, b.imaginary), hn::Mul(a.imaginary, b.real))};
}

template <class V>
HWY_INLINE V sum(V a, V b) {
  return hn::Add(a, b);
}
template <class V>
HWY_INLINE Complex<V> sum(Complex<V> a, Complex<V> b) {
  return {hn::Add(a.real, b.real), hn::Add(a.imaginary, b.imaginary)};
}

template <class V>
HWY_INLINE V difference(V a, V b) {
  return hn::Sub(a, b);
}
template <class V>
HWY_INLINE Complex<V> difference(Complex<V> a, Complex<V> b) {
  return {hn::Sub(a.real, b.real), hn::Sub(a.imaginary, b.imaginary)};
}

template <class V>
HWY_INLINE V negated(V x) {
  if constexpr (std::is_integral_v<LaneOf<V>>) {
    return hn::Sub(splatLike(x, 0), x);
  } else {
    return hn::Neg(x);
  }
}
template <class V>
HWY_INLINE Complex<V> negated(Complex<V> x) {
  return {hn::Neg(x.real), hn::Neg(x.imaginary)};
}

template <class V>
HWY_INLINE auto equal(V a, V b) {
  return hn::Eq(a, b);
}
template <class V>
HWY_INLINE auto equal(Complex<V> a, Complex<V> b) {
  return hn::And(hn::Eq(a.real, b.real), hn::Eq(a.imaginary, b.imaginary));
}

template <class M, class V>
HWY_INLINE V chosen(M mask, V yes, V no) {
  return hn::IfThenElse(mask, yes, no);
}
template <class M, class V>
HWY_INLINE Complex<V> chosen(M mask, Complex<V> yes, Complex<V> no) {
  return {hn::IfThenElse(mask, yes.real, no.real), hn::IfThenElse(mask, yes.imaginary, no.imaginary)};
}

// Lets `update` change each pair of lanes, for operations that no target has.
template <class V, class Update>
HWY_INLINE void updateLanes(V& a, V& b, Update update) {
  const hn::DFromV<V> d;
  HWY_ALIGN LaneOf<V> first[hn::MaxLanes(d)];
  HWY_ALIGN LaneOf<V> second[hn::MaxLanes(d)];
  hn::Store(a, d, first);
  hn::Store(b, d, second);
  for (size_t lane = 0; lane < hn::MaxLanes(d); ++lane) update(first[lane], second[lane]);
  a = hn::Load(d, first);
  b = hn::Load(d, second);
}

}  // namespace foothill::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
