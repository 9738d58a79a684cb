#include "kernels/cpu/updates.h"

#include "kernels/cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/updates.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::kernels::cpu::HWY_NAMESPACE {
namespace {

constexpr hn::ScalableTag<float> kWhole;
constexpr hn::CappedTag<float, 1> kSingle;
constexpr auto kWidth = static_cast<int64_t>(hn::MaxLanes(kWhole));

// The dot product of `other` and a row whose elements are first replaced by update(tag, place).
template <class Update>
HWY_INLINE float updateAndDot(float* row, const float* other, int64_t count, const Update& update) {
  auto sums = hn::Zero(kWhole);
  int64_t i = 0;
  for (; i + kWidth <= count; i += kWidth) {
    const auto updated = update(kWhole, i);
    hn::StoreU(updated, kWhole, row + i);
    sums = hn::MulAdd(updated, hn::LoadU(kWhole, other + i), sums);
  }
  float total = hn::GetLane(hn::SumOfLanes(kWhole, sums));
  for (; i < count; ++i) {
    row[i] = hn::GetLane(update(kSingle, i));
    total += row[i] * other[i];
  }
  return total;
}

void scaledSum(float* row, const float* other, float factor, int64_t count) {
  const auto factors = hn::Set(kWhole, factor);
  int64_t i = 0;
  for (; i + kWidth <= count; i += kWidth) {
    hn::StoreU(hn::MulAdd(hn::LoadU(kWhole, other + i), factors, hn::LoadU(kWhole, row + i)), kWhole, row + i);
  }
  for (; i < count; ++i) row[i] += other[i] * factor;
}

// In two passes, so that no row waits for its own sum. `out` holds the corrections between them.
void deltaRule(float* state, int64_t rows, int64_t columns, const DeltaToken& token) {
  for (int64_t r = 0; r < rows; ++r) {
    float* const row = state + r * columns;
    const float recalled = updateAndDot(row, token.key, columns, [&](auto d, int64_t i) HWY_ATTR {
      return hn::Mul(hn::LoadU(d, row + i), hn::LoadU(d, token.decay + i));
    });
    token.out[r] = token.beta * (token.value[r] - recalled);
  }
  for (int64_t r = 0; r < rows; ++r) {
    float* const row = state + r * columns;
    const float correction = token.out[r];
    token.out[r] = updateAndDot(row, token.query, columns, [&](auto d, int64_t i) HWY_ATTR {
      return hn::MulAdd(hn::LoadU(d, token.key + i), hn::Set(d, correction), hn::LoadU(d, row + i));
    });
  }
}

}  // namespace
}  // namespace foothill::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::kernels::cpu {

void addScaled(float* row, const float* other, float factor, int64_t count) {
  FOOTHILL_DISPATCH(scaledSum)(row, other, factor, count);
}

void applyDeltaRule(float* state, int64_t rows, int64_t columns, const DeltaToken& token) {
  FOOTHILL_DISPATCH(deltaRule)(state, rows, columns, token);
}

}  // namespace foothill::kernels::cpu
#endif
