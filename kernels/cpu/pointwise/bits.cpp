#include "kernels/cpu/pointwise/families.h"
#include "kernels/cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/pointwise/bits.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/pointwise/bits-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::kernels::cpu::HWY_NAMESPACE {

Family bitFamily() {
  static constexpr NodeKernels kKernels[] = {
      FOOTHILL_KERNELS_OF(Abs),        FOOTHILL_KERNELS_OF(Floor),   FOOTHILL_KERNELS_OF(Ceil),
      FOOTHILL_KERNELS_OF(Trunc),      FOOTHILL_KERNELS_OF(Round),   FOOTHILL_KERNELS_OF(BitAnd),
      FOOTHILL_KERNELS_OF(BitOr),      FOOTHILL_KERNELS_OF(BitXor),  FOOTHILL_KERNELS_OF(ShiftLeft),
      FOOTHILL_KERNELS_OF(ShiftRight), FOOTHILL_KERNELS_OF(PackInt4)};
  return kKernels;
}

}  // namespace foothill::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::kernels::cpu {

Family bitKernels() { return FOOTHILL_DISPATCH(bitFamily)(); }

}  // namespace foothill::kernels::cpu
#endif
