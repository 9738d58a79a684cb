#pragma once

// Which instruction sets Highway compiles each kernel source for. Include this before any Highway header.

#ifdef FOOTHILL_WITHOUT_AVX512
#define FOOTHILL_AVX512 0
#else
#define FOOTHILL_AVX512 HWY_AVX3
#endif
#ifdef FOOTHILL_WITHOUT_AVX2
#define FOOTHILL_AVX2 0
#else
#define FOOTHILL_AVX2 HWY_AVX2
#endif
#ifdef FOOTHILL_WITHOUT_SSE4
#define FOOTHILL_SSE4 0
#else
#define FOOTHILL_SSE4 HWY_SSE4
#endif
#ifdef FOOTHILL_WITHOUT_NEON
#define FOOTHILL_NEON 0
#else
#define FOOTHILL_NEON HWY_NEON
#endif

#define HWY_COMPILE_ALL_ATTAINABLE
// The portable target is plain scalars: emulated vectors compile slowly, and wrongly on g++ 12.2.
#define HWY_BROKEN_EMU128 1
#define HWY_DISABLED_TARGETS (~(FOOTHILL_AVX512 | FOOTHILL_AVX2 | FOOTHILL_SSE4 | FOOTHILL_NEON | HWY_SCALAR))

#include "base/settings.h"

namespace foothill::kernels::cpu {

// The best instruction set that is built, that this machine has and that FOOTHILL_ISA allows.
Isa activeIsa();
// Whether its kernels may use the dot products of bytes that some processors add to it. A cap below avx512 rules them
// out.
bool hasByteDots();
// Whether they may use dot products of BF16, and gain by it.
bool hasBFloatDots();

}  // namespace foothill::kernels::cpu

// The version of a per-target function for activeIsa(). The table is in the order of Isa.
#define FOOTHILL_DISPATCH(function)                                                                           \
  ([] {                                                                                                       \
    static constexpr decltype(&N_SCALAR::function) kVersions[] = {                                            \
        &N_SCALAR::function, HWY_CHOOSE_NEON(function), HWY_CHOOSE_SSE4(function), HWY_CHOOSE_AVX2(function), \
        HWY_CHOOSE_AVX3(function)};                                                                           \
    static const auto kChosen = kVersions[static_cast<int>(activeIsa())];                                     \
    return kChosen;                                                                                           \
  }())
