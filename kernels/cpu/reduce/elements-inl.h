// Highway includes this once for each target.
#if defined(FOOTHILL_KERNELS_CPU_REDUCE_ELEMENTS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOOTHILL_KERNELS_CPU_REDUCE_ELEMENTS_INL_H
#undef FOOTHILL_KERNELS_CPU_REDUCE_ELEMENTS_INL_H
#else
#define FOOTHILL_KERNELS_CPU_REDUCE_ELEMENTS_INL_H
#endif

#include <cstring>

#include "kernels/cpu/row.h"
#include "kernels/cpu/vectors-inl.h"

// Elements and vectors of a line, by their place in it. A caller's memory need not be aligned to its dtype.
HWY_BEFORE_NAMESPACE();
namespace foothill::kernels::cpu::HWY_NAMESPACE {

template <class T>
inline constexpr int64_t kLanesOf = hn::MaxLanes(hn::ScalableTag<T>());

template <class T>
HWY_INLINE T elementAt(const std::byte* line, int64_t place) {
  T value;
  std::memcpy(&value, line + place * int64_t{sizeof(T)}, sizeof(T));
  return value;
}

template <class T>
HWY_INLINE void setElement(std::byte* line, int64_t place, T value) {
  std::memcpy(line + place * int64_t{sizeof(T)}, &value, sizeof(T));
}

template <class T, class D = hn::ScalableTag<T>>
HWY_INLINE auto vectorAt(const std::byte* line, int64_t place) {
  return hn::LoadU(D(), reinterpret_cast<const T*>(line + place * int64_t{sizeof(T)}));
}

template <class V>
HWY_INLINE void setVector(std::byte* line, int64_t place, V value) {
  hn::StoreU(value, hn::DFromV<V>(), reinterpret_cast<LaneOf<V>*>(line + place * int64_t{sizeof(LaneOf<V>)}));
}

HWY_INLINE void prefetchFourVectors(const std::byte* first, int64_t vectorBytes) {
#pragma GCC unroll 4
  for (int64_t offset = 0; offset < 4 * vectorBytes; offset += kCacheLine) prefetchLine(first + offset);
}

}  // namespace foothill::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
