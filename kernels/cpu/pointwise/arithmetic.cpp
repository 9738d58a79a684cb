#include "kernels/cpu/pointwise/families.h"
#include "kernels/cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/pointwise/arithmetic.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/pointwise/arithmetic-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::kernels::cpu::HWY_NAMESPACE {

Family arithmeticFamily() {
  static constexpr NodeKernels kKernels[] = {
      FOOTHILL_KERNELS_OF(Mul),          FOOTHILL_KERNELS_OF(Add),         FOOTHILL_KERNELS_OF(Addcmul),
      FOOTHILL_KERNELS_OF(Sub),          FOOTHILL_KERNELS_OF(Div),         FOOTHILL_KERNELS_OF(Neg),
      FOOTHILL_KERNELS_OF(Sqrt),         FOOTHILL_KERNELS_OF(Axpy),        FOOTHILL_KERNELS_OF(Addcdiv),
      FOOTHILL_KERNELS_OF(Lerp),         FOOTHILL_KERNELS_OF(Fmod),        FOOTHILL_KERNELS_OF(IntegerPow),
      FOOTHILL_KERNELS_OF(Gcd),          FOOTHILL_KERNELS_OF(MakeComplex), FOOTHILL_KERNELS_OF(RealPart),
      FOOTHILL_KERNELS_OF(ImaginaryPart)};
  return kKernels;
}

}  // namespace foothill::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::kernels::cpu {

Family arithmeticKernels() { return FOOTHILL_DISPATCH(arithmeticFamily)(); }

}  // namespace foothill::kernels::cpu
#endif
