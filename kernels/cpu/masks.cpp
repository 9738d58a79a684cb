#include "kernels/cpu/masks.h"

#include "kernels/cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/masks.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/reduce/elements-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::kernels::cpu::HWY_NAMESPACE {
namespace {

constexpr int64_t kWordBits = 64;

// Calls use(bits, first) with a bit for each of the next 64 BOOLs, or as many as remain.
template <class Use>
HWY_INLINE void forWords(const std::byte* mask, int64_t count, const Use& use) {
  const hn::ScalableTag<uint8_t> d;
  int64_t first = 0;
  for (; first + kWordBits <= count; first += kWordBits) {
    uint64_t word = 0;
    for (int64_t lane = 0; lane < kWordBits; lane += kLanesOf<uint8_t>) {
      uint64_t bits = 0;
      hn::StoreMaskBits(d, hn::Ne(vectorAt<uint8_t>(mask, first + lane), hn::Zero(d)),
                        reinterpret_cast<uint8_t*>(&bits));
      word |= bits << lane;
    }
    use(word, first);
  }
  uint64_t word = 0;
  for (int64_t lane = 0; first + lane < count; ++lane) word |= uint64_t{mask[first + lane] != std::byte{0}} << lane;
  use(word, first);
}

int64_t countAllTrue(const std::byte* mask, int64_t count) {
  int64_t found = 0;
  forWords(mask, count, [&](uint64_t word, int64_t /*first*/) HWY_ATTR { found += __builtin_popcountll(word); });
  return found;
}

int64_t findAllTrue(const std::byte* mask, int64_t count, uint16_t* places) {
  uint16_t* next = places;
  forWords(mask, count, [&](uint64_t word, int64_t first) HWY_ATTR {
    for (; word != 0; word &= word - 1) *next++ = static_cast<uint16_t>(first + __builtin_ctzll(word));
  });
  return next - places;
}

}  // namespace
}  // namespace foothill::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::kernels::cpu {

int64_t countTrue(const std::byte* mask, int64_t count) { return FOOTHILL_DISPATCH(countAllTrue)(mask, count); }

int64_t findTrue(const std::byte* mask, int64_t count, uint16_t* places) {
  return FOOTHILL_DISPATCH(findAllTrue)(mask, count, places);
}

}  // namespace foothill::kernels::cpu
#endif
