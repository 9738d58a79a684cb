// Highway includes this once for each target.
#if defined(FOOTHILL_KERNELS_CPU_POINTWISE_SLEEF_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOOTHILL_KERNELS_CPU_POINTWISE_SLEEF_INL_H
#undef FOOTHILL_KERNELS_CPU_POINTWISE_SLEEF_INL_H
#else
#define FOOTHILL_KERNELS_CPU_POINTWISE_SLEEF_INL_H
#endif

#include "kernels/cpu/pointwise/functor-inl.h"

// Functors on F32 and F64 that call SLEEF. They take its deterministic functions, since the others choose a method by
// looking at all lanes. They declare those themselves: sleef.h does so only for the compiler's baseline target.
#undef FOOTHILL_SLEEF_F32
#undef FOOTHILL_SLEEF_F64
#if HWY_TARGET == HWY_AVX3
#define FOOTHILL_SLEEF_F32(function, bound) Sleef_finz_##function##f16_u##bound##avx512f
#define FOOTHILL_SLEEF_F64(function, bound) Sleef_finz_##function##d8_u##bound##avx512f
#elif HWY_TARGET == HWY_AVX2
#define FOOTHILL_SLEEF_F32(function, bound) Sleef_finz_##function##f8_u##bound##avx2
#define FOOTHILL_SLEEF_F64(function, bound) Sleef_finz_##function##d4_u##bound##avx2
#elif HWY_TARGET == HWY_SSE4
#define FOOTHILL_SLEEF_F32(function, bound) Sleef_cinz_##function##f4_u##bound##sse4
#define FOOTHILL_SLEEF_F64(function, bound) Sleef_cinz_##function##d2_u##bound##sse4
#elif HWY_TARGET == HWY_NEON
#define FOOTHILL_SLEEF_F32(function, bound) Sleef_finz_##function##f4_u##bound##advsimd
#define FOOTHILL_SLEEF_F64(function, bound) Sleef_finz_##function##d2_u##bound##advsimd
#else
#define FOOTHILL_SLEEF_F32(function, bound) Sleef_cinz_##function##f1_u##bound##purec
#define FOOTHILL_SLEEF_F64(function, bound) Sleef_cinz_##function##d1_u##bound##purec
#endif

HWY_BEFORE_NAMESPACE();
namespace foothill::kernels::cpu::HWY_NAMESPACE {

using RawF32 = decltype(hn::Vec<hn::ScalableTag<float>>::raw);
using RawF64 = decltype(hn::Vec<hn::ScalableTag<double>>::raw);

#if HWY_COMPILER_CLANG && (HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2)
// Clang passes vectors that are wider than the file's baseline on the stack, and SLEEF takes them in registers.
#undef FOOTHILL_REGISTER
#if HWY_TARGET == HWY_AVX3
#define FOOTHILL_REGISTER "%zmm"
#else
#define FOOTHILL_REGISTER "%ymm"
#endif
[[gnu::naked, gnu::noinline]] static void callInRegisters(void* /*firstAndResult*/, const void* /*second*/,
                                                          void (* /*function*/)()) {
  asm("push %rdi; vmovups (%rdi), " FOOTHILL_REGISTER "0; vmovups (%rsi), " FOOTHILL_REGISTER
      "1; call *%rdx;"
      "pop %rdi; vmovups " FOOTHILL_REGISTER "0, (%rdi); ret");
}

template <class Function, class V, class... Rest>
HWY_INLINE V callSleef(Function* function, V x, Rest... rest) {
  V operands[] = {x, rest...};
  callInRegisters(&operands[0], &operands[sizeof...(rest)], reinterpret_cast<void (*)()>(function));
  return operands[0];
}
#else
template <class Function, class V, class... Rest>
HWY_INLINE V callSleef(Function* function, V x, Rest... rest) {
  return V{function(x.raw, rest.raw...)};
}
#endif

}  // namespace foothill::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

// `bound` is in tenths of an ulp, as in SLEEF's names.
#define FOOTHILL_SLEEF_FUNCTOR(Name, function, bound, inputs)              \
  struct Name : Arithmetic<inputs> {                                       \
    [[maybe_unused]] static constexpr DTypeSet kTypes = kFloats - kHalves; \
    template <class V, class... Rest>                                      \
    static HWY_INLINE V apply(V x, Rest... rest) {                         \
      if constexpr (std::is_same_v<LaneOf<V>, float>) {                    \
        return callSleef(FOOTHILL_SLEEF_F32(function, bound), x, rest...); \
      } else {                                                             \
        return callSleef(FOOTHILL_SLEEF_F64(function, bound), x, rest...); \
      }                                                                    \
    }                                                                      \
  }

#define FOOTHILL_SLEEF_UNARY(Name, function, bound)              \
  extern "C" RawF32 FOOTHILL_SLEEF_F32(function, bound)(RawF32); \
  extern "C" RawF64 FOOTHILL_SLEEF_F64(function, bound)(RawF64); \
  FOOTHILL_SLEEF_FUNCTOR(Name, function, bound, 1)

#define FOOTHILL_SLEEF_BINARY(Name, function, bound)                     \
  extern "C" RawF32 FOOTHILL_SLEEF_F32(function, bound)(RawF32, RawF32); \
  extern "C" RawF64 FOOTHILL_SLEEF_F64(function, bound)(RawF64, RawF64); \
  FOOTHILL_SLEEF_FUNCTOR(Name, function, bound, 2)

#endif
