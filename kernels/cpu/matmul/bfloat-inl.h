// Highway includes this once for each target.
#if defined(FOOTHILL_KERNELS_CPU_MATMUL_BFLOAT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOOTHILL_KERNELS_CPU_MATMUL_BFLOAT_INL_H
#undef FOOTHILL_KERNELS_CPU_MATMUL_BFLOAT_INL_H
#else
#define FOOTHILL_KERNELS_CPU_MATMUL_BFLOAT_INL_H
#endif

#include "kernels/cpu/matmul/bfloat_tiles.h"
#include "kernels/cpu/matmul/elements-inl.h"

// Dot products of pairs of BF16, and how to tell that they would lose a subnormal number.
#if HWY_TARGET == HWY_AVX3
HWY_BEFORE_NAMESPACE();
namespace foothill::kernels::cpu::HWY_NAMESPACE {
namespace elements {

using Codes = hn::Repartition<uint16_t, Floats>;

class Least {
 public:
  HWY_INLINE Least() : least_(hn::Set(Codes(), 0xFFFF)) {}

  // Doubling drops the sign, and zero then wraps round to the top.
  HWY_INLINE Vector see(Vector pairs) {
    const auto codes = hn::BitCast(Codes(), pairs);
    least_ = hn::Min(least_, hn::Sub(hn::Add(codes, codes), hn::Set(Codes(), 1)));
    return pairs;
  }
  HWY_INLINE void see(const Least& other) { least_ = hn::Min(least_, other.least_); }
  HWY_INLINE LeastExponent exponent() const {
    const auto folded = [](auto v) HWY_ATTR {
      const hn::Half<hn::DFromV<decltype(v)>> half;
      return hn::Min(hn::LowerHalf(half, v), hn::UpperHalf(half, v));
    };
    return (_mm_extract_epi16(_mm_minpos_epu16(folded(folded(least_)).raw), 0) + 1) >> 8;
  }

 private:
  hn::Vec<Codes> least_;
};

// The first `count` codes, or as many as fit, and then zeros.
template <class D>
HWY_INLINE hn::Vec<D> loadSome(D d, const void* codes, int64_t count) {
  return hn::MaskedLoad(hn::FirstN(d, static_cast<size_t>(std::min<int64_t>(count, hn::MaxLanes(D())))), d,
                        static_cast<const uint16_t*>(codes));
}

// Highway ties these instructions to a target for which every kernel would be compiled again.
struct FlushingDots {
  using Lane = float;
  static HWY_INLINE Vector first(const float* /*left*/) { return hn::Zero(Floats()); }
  static HWY_INLINE Vector add(Vector sum, Vector left, Vector right) {
    auto total = sum.raw;
    asm("vdpbf16ps %2, %1, %0" : "+v"(total) : "v"(right.raw), "v"(left.raw));
    return Vector{total};
  }
};

struct SplitDots : FlushingDots {
  static HWY_INLINE Vector add(Vector sum, Vector left, Vector right) {
    const auto lower = [](Vector pairs) HWY_ATTR { return bitsAs<float>(hn::ShiftLeft<16>(bitsAs<uint32_t>(pairs))); };
    const Vector upper = bitsAs<float>(hn::Set(hn::RebindToUnsigned<Floats>(), 0xFFFF0000));
    return hn::MulAdd(lower(left), lower(right), hn::MulAdd(hn::And(left, upper), hn::And(right, upper), sum));
  }
};

// An element with exponent field e is a multiple of 2^(e - 134). If all products are multiples of 2^-126, so are the
// sums.
inline bool staysNormal(LeastExponent left, LeastExponent right) {
  return left > 0 && right > 0 && (left - 134) + (right - 134) >= -126;
}

}  // namespace elements
}  // namespace foothill::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
