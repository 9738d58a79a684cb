#include "kernels/cpu/pointwise/families.h"
#include "kernels/cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/pointwise/functions.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/pointwise/functions-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::kernels::cpu::HWY_NAMESPACE {

Family functionFamily() {
  static constexpr NodeKernels kKernels[] = {
      FOOTHILL_KERNELS_OF(Exp),      FOOTHILL_KERNELS_OF(Tanh),      FOOTHILL_KERNELS_OF(Expm1),
      FOOTHILL_KERNELS_OF(Log),      FOOTHILL_KERNELS_OF(Log1p),     FOOTHILL_KERNELS_OF(Log2),
      FOOTHILL_KERNELS_OF(Log10),    FOOTHILL_KERNELS_OF(Sin),       FOOTHILL_KERNELS_OF(Cos),
      FOOTHILL_KERNELS_OF(Tan),      FOOTHILL_KERNELS_OF(Asin),      FOOTHILL_KERNELS_OF(Acos),
      FOOTHILL_KERNELS_OF(Atan2),    FOOTHILL_KERNELS_OF(Pow),       FOOTHILL_KERNELS_OF(Erf),
      FOOTHILL_KERNELS_OF(Erfc),     FOOTHILL_KERNELS_OF(Lgamma),    FOOTHILL_KERNELS_OF(Sigmoid),
      FOOTHILL_KERNELS_OF(Silu),     FOOTHILL_KERNELS_OF(NormalCdf), FOOTHILL_KERNELS_OF(Gelu),
      FOOTHILL_KERNELS_OF(GeluTanh), FOOTHILL_KERNELS_OF(Atan),      FOOTHILL_KERNELS_OF(Exp2),
      FOOTHILL_KERNELS_OF(Erfinv)};
  return kKernels;
}

}  // namespace foothill::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::kernels::cpu {

Family functionKernels() { return FOOTHILL_DISPATCH(functionFamily)(); }

}  // namespace foothill::kernels::cpu
#endif
