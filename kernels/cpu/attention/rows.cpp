#include "kernels/cpu/attention/rows.h"

#include "kernels/cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/attention/rows.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/exp-inl.h"
#include "kernels/cpu/matmul/elements-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::kernels::cpu::HWY_NAMESPACE {
namespace {

using namespace elements;

HWY_INLINE Vector scoresAt(const float* products, const float* bias, int64_t i, float scale) {
  const Floats d;
  const Vector score = hn::Mul(hn::LoadU(d, products + i), hn::Set(d, scale));
  if (bias == nullptr) return score;
  const Vector added = hn::LoadU(d, bias + i);
  return hn::IfThenElse(hn::Eq(added, hn::Set(d, kHiddenScore)), added, hn::Add(score, added));
}

float weigh(float* products, const float* bias, int64_t count, float scale, RunningSoftmax& softmax) {
  const Floats d;
  const Vector hidden = hn::Set(d, kHiddenScore);
  Vector greatest = hn::Set(d, softmax.max);
  for (int64_t i = 0; i < count; i += kLanes) {
    Vector score = scoresAt(products, bias, i, scale);
    if (i + kLanes > count) score = hn::IfThenElse(hn::FirstN(d, static_cast<size_t>(count - i)), score, hidden);
    hn::StoreU(score, d, products + i);
    greatest = hn::Max(score, greatest);
  }
  greatest = hn::MaxOfLanes(d, greatest);
  const Vector shift = hn::IfThenZeroElse(hn::Eq(greatest, hidden), greatest);
  Vector sum = hn::Zero(d);
  for (int64_t i = 0; i < count; i += kLanes) {
    const Vector weight = quickExponential(hn::Sub(hn::LoadU(d, products + i), shift));
    hn::StoreU(weight, d, products + i);
    sum = hn::Add(sum, weight);
  }
  const float factor = hn::GetLane(quickExponential(hn::Sub(hn::Set(d, softmax.max), shift)));
  softmax = {hn::GetLane(greatest), softmax.sum * factor + hn::GetLane(hn::SumOfLanes(d, sum))};
  return factor;
}

void scale(float* row, int64_t count, float factor) {
  forLanes(count, [&](auto d, int64_t i)
                      HWY_ATTR { hn::StoreU(hn::Mul(hn::LoadU(d, row + i), hn::Set(d, factor)), d, row + i); });
}

void differentiate(const ScoreGradients& given, const RowTotals& totals) {
  const Floats d;
  const ScoreGradients row = given;
  const Vector shift = hn::Set(d, totals.max == kHiddenScore ? 0 : totals.max);
  const Vector share = hn::Set(d, totals.sum == 0 ? 1 : 1 / totals.sum);
  const Vector dot = hn::Set(d, totals.dot);
  // The caller gives max, so a score may be far above it.
  const Vector overflow = hn::Set(d, 89.0F);
  int64_t i = 0;
  for (; i < row.count; i += kLanes) {
    const Vector power = hn::Sub(scoresAt(row.weights, row.bias, i, row.scale), shift);
    const Vector weight = hn::Mul(quickExponential(hn::IfThenElse(hn::Gt(power, overflow), overflow, power)), share);
    const Vector kept = row.dropout != nullptr ? hn::LoadU(d, row.dropout + i) : hn::Set(d, 1.0F);
    const Vector ofScore = hn::Mul(weight, hn::Sub(hn::Mul(hn::LoadU(d, row.ofScores + i), kept), dot));
    const auto counts = hn::FirstN(d, static_cast<size_t>(std::min(row.count - i, kLanes)));
    hn::StoreU(hn::IfThenElseZero(counts, ofScore), d, row.ofScores + i);
    hn::StoreU(hn::IfThenElseZero(counts, hn::Mul(weight, kept)), d, row.weights + i);
  }
  for (; i < row.room; i += kLanes) {
    hn::StoreU(hn::Zero(d), d, row.ofScores + i);
    hn::StoreU(hn::Zero(d), d, row.weights + i);
  }
}

void multiplyEach(float* row, int64_t count, const float* factors) {
  forLanes(count, [&](auto d, int64_t i)
                      HWY_ATTR { hn::StoreU(hn::Mul(hn::LoadU(d, row + i), hn::LoadU(d, factors + i)), d, row + i); });
}

void keptOfBits(const std::byte* bits, int64_t firstBit, int64_t count, float factor, float* out) {
  const Floats d;
  const hn::RebindToUnsigned<Floats> words;
  const auto own = hn::Shl(hn::Set(words, 1), hn::Iota(words, 0));
  for (int64_t i = 0; i < count; i += kLanes) {
    uint32_t word = 0;
    std::memcpy(&word, bits + (firstBit + i) / 8, sizeof word);
    const auto kept = hn::TestBit(hn::Set(words, word >> (firstBit + i) % 8), own);
    hn::StoreU(hn::IfThenElseZero(hn::RebindMask(d, kept), hn::Set(d, factor)), d, out + i);
  }
}

void hide(const float* hidden, int64_t count, float* bias) {
  forLanes(count, [&](auto d, int64_t i) HWY_ATTR {
    const auto seen = hn::Eq(hn::LoadU(d, hidden + i), hn::Zero(d));
    hn::StoreU(hn::IfThenElse(seen, hn::LoadU(d, bias + i), hn::Set(d, kHiddenScore)), d, bias + i);
  });
}

KeyRange visible(const float* bias, KeyRange range) {
  const Floats d;
  const auto allHidden = [&](int64_t first) HWY_ATTR {
    return hn::AllTrue(d, hn::Eq(hn::LoadU(d, bias + first), hn::Set(d, kHiddenScore)));
  };
  while (range.end - range.begin >= kLanes && allHidden(range.end - kLanes)) range.end -= kLanes;
  while (!range.empty() && bias[range.end - 1] == kHiddenScore) --range.end;
  while (range.end - range.begin >= kLanes && allHidden(range.begin)) range.begin += kLanes;
  while (!range.empty() && bias[range.begin] == kHiddenScore) ++range.begin;
  return range;
}

void rotate(const float* x, const float* cos, const float* sin, int64_t count, int64_t span, float* out) {
  const auto write = [&](auto d, int64_t i, auto own, auto turned) HWY_ATTR {
    hn::StoreU(hn::Add(hn::Mul(own, hn::LoadU(d, cos + i)), hn::Mul(turned, hn::LoadU(d, sin + i))), d, out + i);
  };
  int64_t first = 0;
#if HWY_TARGET != HWY_SCALAR
  for (const Floats d; span == 1 && first + kLanes <= count; first += kLanes) {
    const Vector pairs = hn::LoadU(d, x + first);
    const Vector swapped = hn::Reverse2(d, pairs);
    write(d, first, pairs, hn::OddEven(swapped, hn::Neg(swapped)));
  }
#endif
  for (; first < count; first += 2 * span) {
    forLanes(span, [&](auto d, int64_t i) HWY_ATTR {
      const auto p = hn::LoadU(d, x + first + i);
      const auto q = hn::LoadU(d, x + first + span + i);
      write(d, first + i, p, hn::Neg(q));
      write(d, first + span + i, q, p);
    });
  }
}

}  // namespace
}  // namespace foothill::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::kernels::cpu {

float weighScores(float* products, const float* bias, int64_t count, float scale, RunningSoftmax& softmax) {
  return FOOTHILL_DISPATCH(weigh)(products, bias, count, scale, softmax);
}

void scaleRow(float* row, int64_t count, float factor) { FOOTHILL_DISPATCH(scale)(row, count, factor); }

void differentiateScores(const ScoreGradients& row, const RowTotals& totals) {
  FOOTHILL_DISPATCH(differentiate)(row, totals);
}

void multiplyRow(float* row, int64_t count, const float* factors) {
  FOOTHILL_DISPATCH(multiplyEach)(row, count, factors);
}

void keepByBits(const std::byte* bits, int64_t firstBit, int64_t count, float factor, float* out) {
  FOOTHILL_DISPATCH(keptOfBits)(bits, firstBit, count, factor, out);
}

void hideWhere(const float* hidden, int64_t count, float* bias) { FOOTHILL_DISPATCH(hide)(hidden, count, bias); }

KeyRange visibleKeys(const float* bias, KeyRange range) { return FOOTHILL_DISPATCH(visible)(bias, range); }

void rotateRow(const float* x, const float* cos, const float* sin, int64_t count, int64_t span, float* out) {
  FOOTHILL_DISPATCH(rotate)(x, cos, sin, count, span, out);
}

}  // namespace foothill::kernels::cpu
#endif
