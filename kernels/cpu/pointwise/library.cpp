#include "kernels/cpu/pointwise/library.h"

#include "kernels/cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/pointwise/library.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/pointwise/sleef-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::kernels::cpu::HWY_NAMESPACE {
namespace functors {

FOOTHILL_SLEEF_UNARY(Atanh, atanh, 10);
FOOTHILL_SLEEF_UNARY(Cbrt, cbrt, 10);
FOOTHILL_SLEEF_UNARY(Exp10, exp10, 10);
FOOTHILL_SLEEF_UNARY(Exp2, exp2, 10);
FOOTHILL_SLEEF_UNARY(Tgamma, tgamma, 10);

}  // namespace functors

Family libraryFamily() {
  static constexpr NodeKernels kKernels[] = {FOOTHILL_KERNELS_OF(Atanh), FOOTHILL_KERNELS_OF(Cbrt),
                                             FOOTHILL_KERNELS_OF(Exp10), FOOTHILL_KERNELS_OF(Exp2),
                                             FOOTHILL_KERNELS_OF(Tgamma)};
  return kKernels;
}

}  // namespace foothill::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::kernels::cpu {

Family libraryKernels() { return FOOTHILL_DISPATCH(libraryFamily)(); }

}  // namespace foothill::kernels::cpu
#endif
