#include "kernels/cpu/pointwise/families.h"
#include "kernels/cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/pointwise/comparisons.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/pointwise/comparisons-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::kernels::cpu::HWY_NAMESPACE {

Family comparisonFamily() {
  static constexpr NodeKernels kKernels[] = {FOOTHILL_KERNELS_OF(LessEqual), FOOTHILL_KERNELS_OF(Less),
                                             FOOTHILL_KERNELS_OF(Equal),     FOOTHILL_KERNELS_OF(NotEqual),
                                             FOOTHILL_KERNELS_OF(Select),    FOOTHILL_KERNELS_OF(Maximum),
                                             FOOTHILL_KERNELS_OF(Minimum)};
  return kKernels;
}

Family comparisonAsNumberFamily() {
  static constexpr NodeKernels kKernels[] = {{"LessEqual", kernelsOf<functors::AsNumber<functors::LessEqual>>()},
                                             {"Less", kernelsOf<functors::AsNumber<functors::Less>>()},
                                             {"Equal", kernelsOf<functors::AsNumber<functors::Equal>>()},
                                             {"NotEqual", kernelsOf<functors::AsNumber<functors::NotEqual>>()}};
  return kKernels;
}

}  // namespace foothill::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::kernels::cpu {

Family comparisonKernels() { return FOOTHILL_DISPATCH(comparisonFamily)(); }

Family comparisonAsNumberKernels() { return FOOTHILL_DISPATCH(comparisonAsNumberFamily)(); }

}  // namespace foothill::kernels::cpu
#endif
