#include "kernels/cpu/conv/shares.h"

#include "kernels/cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/conv/shares.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/matmul/elements-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::kernels::cpu::HWY_NAMESPACE {
namespace {

using namespace elements;

HWY_INLINE auto lanesBelow(int64_t count) {
  return hn::FirstN(Floats(), static_cast<size_t>(std::clamp<int64_t>(count, 0, kLanes)));
}

// Touches no other floats than the `count` that it adds to.
HWY_INLINE void addLanes(Vector sums, int64_t count, std::byte* results, int64_t stride) {
  const Floats d;
  if (stride == 1 && count == kLanes) return Singles::store(hn::Add(Singles::load(d, results, 0), sums), results, 0);
#if !HWY_MEM_OPS_MIGHT_FAULT && HWY_TARGET != HWY_SCALAR
  if (stride <= 2) {
    auto* const to = reinterpret_cast<float*>(results);
    const auto addWhere = [&](auto mask, Vector terms, float* at) {
      hn::BlendedStore(hn::Add(hn::MaskedLoad(mask, d, at), terms), mask, d, at);
    };
    if (stride == 1) return addWhere(lanesBelow(count), sums, to);
    const hn::RebindToSigned<Floats> numbers;
    const auto even = hn::RebindMask(d, hn::Not(hn::TestBit(hn::Iota(numbers, 0), hn::Set(numbers, 1))));
    FOOTHILL_UNROLLED for (int first = 0; first < 2 * kLanes; first += kLanes) {
      const auto halved = hn::IndicesFromVec(d, hn::ShiftRight<1>(hn::Iota(numbers, first)));
      addWhere(hn::And(even, lanesBelow(2 * count - first)), hn::TableLookupLanes(sums, halved), to + first);
    }
    return;
  }
#endif
  HWY_ALIGN float lanes[kLanes];
  hn::Store(sums, d, lanes);
  for (int64_t lane = 0; lane < count; ++lane) {
    const auto total = hn::Add(Singles::load(OneFloat(), results, lane * stride), hn::Set(OneFloat(), lanes[lane]));
    Singles::store(total, results, lane * stride);
  }
}

template <int kPlanes>
void addToPlanes(const SharedRows& rows, int64_t plane, std::span<const Share> shares, int64_t begin, int64_t end) {
  const Floats d;
  const int64_t termStep = rows.termStep, weightStep = rows.weightStep, resultStep = rows.resultStep,
                stride = rows.stride;
  const float* const terms = rows.terms + plane * termStep;
  const float* const weights = rows.weights + plane * weightStep;
  std::byte* const results = Singles::at(rows.results, plane * resultStep);
  for (int64_t j = begin; j < end; j += kLanes) {
    Vector sums[kPlanes];
    FOOTHILL_UNROLLED for (int i = 0; i < kPlanes; ++i) sums[i] = hn::Zero(d);
    for (const Share& share : shares) {
      if (share.end <= j || share.begin >= j + kLanes) continue;
      const float* const term = terms + (share.term + j);
      const auto added = [&](int i) {
        return hn::MulAdd(hn::Set(d, weights[i * weightStep + share.weight]), hn::LoadU(d, term + i * termStep),
                          sums[i]);
      };
      if (share.begin <= j && share.end >= j + kLanes) {
        FOOTHILL_UNROLLED for (int i = 0; i < kPlanes; ++i) sums[i] = added(i);
      } else {
        const auto reached = hn::AndNot(lanesBelow(share.begin - j), lanesBelow(share.end - j));
        FOOTHILL_UNROLLED for (int i = 0; i < kPlanes; ++i) sums[i] = hn::IfThenElse(reached, added(i), sums[i]);
      }
    }
    FOOTHILL_UNROLLED for (int i = 0; i < kPlanes; ++i) {
      addLanes(sums[i], std::min(kLanes, end - j), Singles::at(results, i * resultStep + j * stride), stride);
    }
  }
}

void addAllShares(const SharedRows& rows, std::span<const Share> shares) {
  constexpr int kPlanes = 8;
  const int64_t begin = std::ranges::min(shares, {}, &Share::begin).begin;
  const int64_t end = std::ranges::max(shares, {}, &Share::end).end;
  int64_t plane = 0;
  for (; plane + kPlanes <= rows.count; plane += kPlanes) addToPlanes<kPlanes>(rows, plane, shares, begin, end);
  for (; plane < rows.count; ++plane) addToPlanes<1>(rows, plane, shares, begin, end);
}

}  // namespace
}  // namespace foothill::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::kernels::cpu {

void addShares(const SharedRows& rows, std::span<const Share> shares) { FOOTHILL_DISPATCH(addAllShares)(rows, shares); }

}  // namespace foothill::kernels::cpu
#endif
