#include "kernels/cpu/targets.h"

#include <hwy/targets.h>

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

}  // namespace foothill::kernels::cpu
