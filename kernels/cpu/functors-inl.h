// Highway includes this once for each target.
#if defined(FOOTHILL_KERNELS_CPU_FUNCTORS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOOTHILL_KERNELS_CPU_FUNCTORS_INL_H
#undef FOOTHILL_KERNELS_CPU_FUNCTORS_INL_H
#else
#define FOOTHILL_KERNELS_CPU_FUNCTORS_INL_H
#endif

#include <complex>

#include "kernels/cpu/loop-inl.h"

// One functor for each elementwise node, named as in FOOTHILL_OPS: arithmetic only. F16 and BF16 arrive as F32 and are
// rounded once, on the way out. `kTypes` lists the dtypes to compile it for.
HWY_BEFORE_NAMESPACE();
namespace foothill::kernels::cpu::HWY_NAMESPACE {

namespace functors {

template <size_t, class Format>
using Each = Format;

// kInputs inputs and a result, all of one dtype. Signed integers arrive as unsigned.
template <size_t kInputs>
struct Arithmetic {
  template <class Functor, DType kType>
  static constexpr Kernel kernel() {
    using Format = FormatOf<kType, true>;
    return []<size_t... kInput>(std::index_sequence<kInput...>) {
      return kKernelOf<Functor, Format, Each<kInput, Format>...>;
    }
    (std::make_index_sequence<kInputs>());
  }
};

// Two inputs of one dtype; `apply` returns a mask. Unless `kOrders`, signed integers arrive as unsigned.
template <bool kOrders>
struct Comparison {
  static constexpr bool kCompares = true;
  template <class Functor, DType kType>
  static constexpr Kernel kernel() {
    using Format = FormatOf<kType, !kOrders>;
    return kKernelOf<Functor, Truth<typename Format::Lane>, Format, Format>;
  }
};

struct Mul : Arithmetic<2> {
  static constexpr DTypeSet kTypes = kNumbers;
  template <class V>
  static HWY_INLINE V apply(V a, V b) {
    return product(a, b);
  }
};

struct Add : Arithmetic<2> {
  static constexpr DTypeSet kTypes = kNumbers;
  template <class V>
  static HWY_INLINE V apply(V a, V b) {
    return sum(a, b);
  }
};

struct Addcmul : Arithmetic<4> {
  static constexpr DTypeSet kTypes = kIntegers | kFloats;
  template <class V>
  static HWY_INLINE V apply(V a, V x, V y, V value) {
    if constexpr (std::is_same_v<LaneOf<V>, float>) {
      return fused(product(x, y), value, a);
    } else {
      return sum(a, product(product(x, y), value));
    }
  }
};

struct Sub : Arithmetic<2> {
  static constexpr DTypeSet kTypes = kCore;
  template <class V>
  static HWY_INLINE V apply(V a, V b) {
    return difference(a, b);
  }
};

struct Div : Arithmetic<2> {
  static constexpr DTypeSet kTypes = kFloats | kComplex | DTypeSet{DType::kI64};
  template <class V>
  static HWY_INLINE V apply(V a, V b) {
    if constexpr (std::is_integral_v<LaneOf<V>>) {
      updateLanes(a, b, [](uint64_t& x, uint64_t y) {
        // Dividing by 0 would trap, and so would the least value by -1.
        x = y == 0 || y == UINT64_MAX ? x * y
                                      : static_cast<uint64_t>(static_cast<int64_t>(x) / static_cast<int64_t>(y));
      });
      return a;
    } else {
      return hn::Div(a, b);
    }
  }
  template <class V>
  static HWY_INLINE Complex<V> apply(Complex<V> a, Complex<V> b) {
    const auto steep = hn::Lt(hn::Abs(b.real), hn::Abs(b.imaginary));
    const Complex<V> x = chosen(steep, Complex<V>{a.imaginary, hn::Neg(a.real)}, a);
    const Complex<V> y = chosen(steep, Complex<V>{b.imaginary, hn::Neg(b.real)}, b);
    const V ratio = hn::IfThenZeroElse(hn::Eq(y.imaginary, splatLike(y.real, 0)), hn::Div(y.imaginary, y.real));
    const V norm = hn::Add(y.real, hn::Mul(y.imaginary, ratio));
    return {hn::Div(hn::Add(x.real, hn::Mul(x.imaginary, ratio)), norm),
            hn::Div(hn::Sub(x.imaginary, hn::Mul(x.real, ratio)), norm)};
  }
};

struct Neg : Arithmetic<1> {
  static constexpr DTypeSet kTypes = kFloats | kComplex | DTypeSet{DType::kI8, DType::kI32, DType::kI64};
  template <class V>
  static HWY_INLINE V apply(V x) {
    return negated(x);
  }
};

struct Sqrt : Arithmetic<1> {
  static constexpr DTypeSet kTypes = kFloats | kComplex;
  template <class V>
  static HWY_INLINE V apply(V x) {
    return hn::Sqrt(x);
  }
  template <class V>
  static HWY_INLINE Complex<V> apply(Complex<V> x) {
    updateLanes(x.real, x.imaginary, [](LaneOf<V>& real, LaneOf<V>& imaginary) {
      const auto root = std::sqrt(std::complex(real, imaginary));
      real = root.real();
      imaginary = root.imag();
    });
    return x;
  }
};

struct Axpy : Arithmetic<3> {
  static constexpr DTypeSet kTypes = kSingleOrHalf;
  template <class V>
  static HWY_INLINE V apply(V a, V x, V value) {
    return fused(x, value, a);
  }
};

struct Addcdiv : Arithmetic<4> {
  static constexpr DTypeSet kTypes = kSingleOrHalf;
  template <class V>
  static HWY_INLINE V apply(V a, V x, V y, V value) {
    return fused(hn::Div(x, y), value, a);
  }
};

struct Lerp : Arithmetic<3> {
  static constexpr DTypeSet kTypes = kSingleOrHalf;
  template <class V>
  static HWY_INLINE V apply(V a, V b, V weight) {
    const auto nearA = hn::Lt(weight, splatLike(weight, 0.5F));
    return fused(chosen(nearA, weight, hn::Sub(weight, splatLike(weight, 1))), hn::Sub(b, a), chosen(nearA, a, b));
  }
};

struct PackInt4 : Arithmetic<2> {
  static constexpr DTypeSet kTypes{DType::kI8};
  template <class V>
  static HWY_INLINE V apply(V low, V high) {
    return hn::Or(hn::And(low, splatLike(low, 15)), hn::ShiftLeft<4>(high));
  }
};

struct LessEqual : Comparison<true> {
  static constexpr DTypeSet kTypes = kReals;
  template <class V>
  static HWY_INLINE auto apply(V a, V b) {
    if constexpr (std::is_integral_v<LaneOf<V>>) {
      return hn::Not(hn::Gt(a, b));
    } else {
      return hn::Le(a, b);
    }
  }
};

struct Less : Comparison<true> {
  static constexpr DTypeSet kTypes = LessEqual::kTypes;
  template <class V>
  static HWY_INLINE auto apply(V a, V b) {
    return hn::Lt(a, b);
  }
};

struct Equal : Comparison<false> {
  static constexpr DTypeSet kTypes = kNumbers;
  template <class V>
  static HWY_INLINE auto apply(V a, V b) {
    return equal(a, b);
  }
};

struct NotEqual : Comparison<false> {
  static constexpr DTypeSet kTypes = Equal::kTypes;
  template <class V>
  static HWY_INLINE auto apply(V a, V b) {
    return hn::Not(equal(a, b));
  }
};

// Moves bits, so only the size of the dtype counts.
struct Select {
  static constexpr DTypeSet kTypes = kNumbers;
  template <class Functor, DType kType>
  static constexpr Kernel kernel() {
    using Lane = hwy::UnsignedFromSize<std::min(sizeOf(kType), 8)>;
    using Format = std::conditional_t<kType == DType::kC128, Pairs<Lane>, Plain<Lane>>;
    return kKernelOf<Functor, Format, Truth<Lane>, Format, Format>;
  }
  template <class M, class V>
  static HWY_INLINE V apply(M condition, V a, V b) {
    return chosen(condition, a, b);
  }
};

}  // namespace functors

}  // namespace foothill::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
