#include "kernels/cpu/transforms/distances.h"

#include <algorithm>
#include <cstring>

#include "kernels/cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/transforms/distances.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/matmul/elements-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::kernels::cpu::HWY_NAMESPACE {
namespace {

using namespace elements;

constexpr int kRows = 4, kVectors = 2;
// A longer sum in F32 would lose too much.
constexpr int64_t kTermsInOrder = 256;

template <bool kSquares>
HWY_INLINE void addTerms(const float* const (&rows)[kRows], const float* panel, int64_t begin, int64_t end,
                         Vector (&totals)[kRows][kVectors]) {
  const Floats d;
  Vector sums[kRows][kVectors];
  FOOTHILL_UNROLLED for (int i = 0; i < kRows * kVectors; ++i) sums[i / kVectors][i % kVectors] = hn::Zero(d);
  for (int64_t term = begin; term < end; ++term) {
    FOOTHILL_UNROLLED for (int i = 0; i < kRows * kVectors; ++i) {
      Vector& sum = sums[i / kVectors][i % kVectors];
      const Vector gap = hn::Sub(hn::Set(d, rows[i / kVectors][term]),
                                 hn::Load(d, panel + term * kDistanceColumns + i % kVectors * kLanes));
      sum = kSquares ? hn::MulAdd(gap, gap, sum) : hn::Add(sum, hn::Abs(gap));
    }
  }
  FOOTHILL_UNROLLED for (int i = 0; i < kRows * kVectors; ++i) {
    Vector& total = totals[i / kVectors][i % kVectors];
    total = begin == 0 ? sums[i / kVectors][i % kVectors] : hn::Add(total, sums[i / kVectors][i % kVectors]);
  }
}

template <bool kSquares>
void sumBlock(const DistanceBlock block) {
  for (int64_t row = 0; row < block.rows; row += kRows) {
    const float* rows[kRows];
    for (int i = 0; i < kRows; ++i) rows[i] = block.a[std::min(row + i, block.rows - 1)];
    for (int64_t column = 0; column < block.columns; column += kVectors * kLanes) {
      Vector totals[kRows][kVectors] = {};
      for (int64_t term = 0; term < block.depth; term += kTermsInOrder) {
        addTerms<kSquares>(rows, block.panel + column, term, std::min(term + kTermsInOrder, block.depth), totals);
      }
      const auto bytes = static_cast<size_t>(block.columns - column) * sizeof(float);
      for (int i = 0; i < kRows && row + i < block.rows; ++i) {
        float* const to = block.results[row + i] + column;
        bytes >= sizeof totals[i] ? std::memcpy(to, totals[i], sizeof totals[i]) : std::memcpy(to, totals[i], bytes);
      }
    }
  }
}

void sumAnyBlock(const DistanceBlock& block, bool squares) { squares ? sumBlock<true>(block) : sumBlock<false>(block); }

}  // namespace
}  // namespace foothill::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::kernels::cpu {

void sumDistances(const DistanceBlock& block, bool squares) { FOOTHILL_DISPATCH(sumAnyBlock)(block, squares); }

}  // namespace foothill::kernels::cpu
#endif
