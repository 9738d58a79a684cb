#include "kernels/cpu/targets.h"

#include <hwy/targets.h>

#if HWY_ARCH_X86
#include <cpuid.h>
#elif HWY_ARCH_ARM_A64
#include <sys/auxv.h>
#endif

namespace foothill::kernels::cpu {

Isa activeIsa() {
  constexpr struct {
    Isa isa;
    int64_t target;
  } kBestFirst[] = {{Isa::kAvx512, HWY_AVX3}, {Isa::kAvx2, HWY_AVX2}, {Isa::kSse4, HWY_SSE4}, {Isa::kNeon, HWY_NEON}};
  const int64_t usable = hwy::SupportedTargets() & HWY_TARGETS;
  for (const auto& [isa, target] : kBestFirst) {
    if (isa <= settings().isaCap && (usable & target) != 0) return isa;
  }
  return Isa::kScalar;
}

bool hasByteDots() {
  if (settings().isaCap < Isa::kAvx512) return false;
#if HWY_ARCH_X86
  if (activeIsa() == Isa::kAvx512) return __builtin_cpu_supports("avx512vnni");
  // clang 14 has no name for AVX-VNNI.
  constexpr unsigned kAvxVnni = 1U << 4;
  unsigned registers[4] = {};
  __get_cpuid_count(7, 1, &registers[0], &registers[1], &registers[2], &registers[3]);
  return (registers[0] & kAvxVnni) != 0;
#elif HWY_ARCH_ARM_A64
  return (getauxval(AT_HWCAP) & HWCAP_ASIMDDP) != 0;
#else
  return false;
#endif
}

// Intel's recent processors have the instruction too, but run it slower than two fused multiply-adds. Arm's rounds to
// odd.
bool hasBFloatDots() {
#if HWY_ARCH_X86
  return activeIsa() == Isa::kAvx512 && __builtin_cpu_supports("avx512bf16") && __builtin_cpu_is("amd");
#else
  return false;
#endif
}

}  // namespace foothill::kernels::cpu
