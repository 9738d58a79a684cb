#include "kernels/cpu/reduce/moments.h"

#include <cmath>

#include "kernels/cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/reduce/moments.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/reduce/elements-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::kernels::cpu::HWY_NAMESPACE {
namespace {

using Doubles = hn::ScalableTag<double>;
using DoubleVector = hn::Vec<Doubles>;
constexpr int64_t kDoubles = kLanesOf<double>;
constexpr int64_t kChains = 4;

// Several Deviations, with a line for each member so that neighbours fill a vector.
class Partials {
 public:
  Partials(const std::byte* data, int64_t width)
      : pivots(const_cast<std::byte*>(data)),
        counts(pivots + width * sizeof(double)),
        sums(counts + width * sizeof(double)),
        squares(sums + width * sizeof(double)) {}

  Deviations get(int64_t at) const {
    return {elementAt<double>(pivots, at), elementAt<double>(counts, at), elementAt<double>(sums, at),
            elementAt<double>(squares, at)};
  }
  void set(int64_t at, const Deviations& value) const {
    setElement(pivots, at, value.pivot);
    setElement(counts, at, value.count);
    setElement(sums, at, value.sum);
    setElement(squares, at, value.squares);
  }

  std::byte* pivots;
  std::byte* counts;
  std::byte* sums;
  std::byte* squares;
};

// An infinite pivot would turn an infinite mean into NaN.
HWY_INLINE double pivotAt(const std::byte* terms, int64_t at) {
  const auto first = elementAt<float>(terms, at);
  return std::isfinite(first) ? first : 0;
}

HWY_INLINE void addTerm(Deviations& total, float term) {
  const double deviation = term - total.pivot;
  total.sum += deviation;
  total.squares += deviation * deviation;
}

HWY_INLINE void addVector(const std::byte* terms, int64_t at, DoubleVector pivot, DoubleVector& sum,
                          DoubleVector& squares) {
  const DoubleVector deviation =
      hn::Sub(hn::PromoteTo(Doubles(), vectorAt<float, hn::Rebind<float, Doubles>>(terms, at)), pivot);
  sum = hn::Add(sum, deviation);
  squares = hn::MulAdd(deviation, deviation, squares);
}

HWY_INLINE double totalOf(const DoubleVector (&chains)[kChains]) {
  return hn::GetLane(hn::SumOfLanes(Doubles(), hn::Add(hn::Add(chains[0], chains[1]), hn::Add(chains[2], chains[3]))));
}

}  // namespace

void addRow(Deviations& total, const std::byte* terms, int64_t count) {
  if (total.count == 0) total.pivot = pivotAt(terms, 0);
  total.count += static_cast<double>(count);
  const DoubleVector pivot = hn::Set(Doubles(), total.pivot);
  const DoubleVector zero = hn::Zero(Doubles());
  DoubleVector sums[kChains] = {zero, zero, zero, zero};
  DoubleVector squares[kChains] = {zero, zero, zero, zero};
  int64_t at = 0;
  for (; at + kChains * kDoubles <= count; at += kChains * kDoubles) {
    prefetchFourVectors(terms + at * sizeof(float) + kFoldAheadBytes, kDoubles * sizeof(float));
#pragma GCC unroll 4
    for (int64_t chain = 0; chain < kChains; ++chain) {
      addVector(terms, at + chain * kDoubles, pivot, sums[chain], squares[chain]);
    }
  }
  for (; at + kDoubles <= count; at += kDoubles) addVector(terms, at, pivot, sums[0], squares[0]);
  Deviations result = total;
  result.sum += totalOf(sums);
  result.squares += totalOf(squares);
  for (; at < count; ++at) addTerm(result, elementAt<float>(terms, at));
  total = result;
}

namespace {

void addEachRow(const FoldTile& tile, std::byte* results, bool fresh) {
  const Partials partials(results, tile.rows);
  for (int64_t row = 0; row < tile.rows; ++row) {
    Deviations total = fresh ? Deviations() : partials.get(row);
    addRow(total, tile.data + row * tile.rowStep, tile.columns);
    partials.set(row, total);
  }
}

template <int64_t kRows>
HWY_INLINE void addRowsToColumns(const Partials& partials, const std::byte* rows, int64_t step, int64_t columns) {
  const auto [pivots, counts, sums, squares] = partials;
  int64_t at = 0;
  for (; at + kDoubles <= columns; at += kDoubles) {
    const DoubleVector pivot = vectorAt<double>(pivots, at);
    DoubleVector sum = vectorAt<double>(sums, at);
    DoubleVector square = vectorAt<double>(squares, at);
#pragma GCC unroll 4
    for (int64_t row = 0; row < kRows; ++row) addVector(rows + row * step, at, pivot, sum, square);
    setVector(counts, at, hn::Add(vectorAt<double>(counts, at), hn::Set(Doubles(), kRows)));
    setVector(sums, at, sum);
    setVector(squares, at, square);
  }
  for (; at < columns; ++at) {
    Deviations total = partials.get(at);
    total.count += kRows;
    for (int64_t row = 0; row < kRows; ++row) addTerm(total, elementAt<float>(rows + row * step, at));
    partials.set(at, total);
  }
}

void addEachColumn(const FoldTile& tile, std::byte* results, bool fresh) {
  const auto [data, step, rows, columns, standIn] = tile;
  const Partials partials(results, columns);
  for (int64_t at = 0; fresh && at < columns; ++at) partials.set(at, {.pivot = pivotAt(data, at)});
  int64_t row = 0;
  for (; row + kChains <= rows; row += kChains) addRowsToColumns<kChains>(partials, data + row * step, step, columns);
  for (; row < rows; ++row) addRowsToColumns<1>(partials, data + row * step, step, columns);
}

// Each row's sums are moved to the pivots that `results` has.
void joinPartials(const FoldTile& tile, std::byte* results, bool /*fresh*/) {
  const Partials totals(results, tile.columns);
  for (int64_t row = 0; row < tile.rows; ++row) {
    const Partials others(tile.data + row * tile.rowStep, tile.columns);
    int64_t at = 0;
    for (; at + kDoubles <= tile.columns; at += kDoubles) {
      const auto of = [at](const std::byte* line) HWY_ATTR { return vectorAt<double>(line, at); };
      const DoubleVector shift = hn::Sub(of(others.pivots), of(totals.pivots));
      const DoubleVector moved = hn::Add(of(others.sums), hn::Mul(of(others.counts), shift));
      setVector(totals.counts, at, hn::Add(of(totals.counts), of(others.counts)));
      setVector(totals.sums, at, hn::Add(of(totals.sums), moved));
      setVector(
          totals.squares, at,
          hn::Add(hn::Add(of(totals.squares), of(others.squares)), hn::Mul(shift, hn::Add(of(others.sums), moved))));
    }
    for (; at < tile.columns; ++at) {
      const Deviations total = totals.get(at);
      const Deviations other = others.get(at);
      const double shift = other.pivot - total.pivot;
      const double moved = other.sum + other.count * shift;
      totals.set(at, {total.pivot, total.count + other.count, total.sum + moved,
                      total.squares + other.squares + shift * (other.sum + moved)});
    }
  }
}

void finishMoments(std::byte* results, int64_t width) {
  const Partials partials(results, width);
  for (int64_t at = 0; at < width; ++at) {
    const Deviations total = partials.get(at);
    setElement(results, at, total.mean());
    setElement(results, width + at, total.variance());
  }
}

}  // namespace

FoldKernels findMoments() {
  constexpr int kSpareTerms = 8;  // F64 allows far longer chains than the terms' own type would
  return {.eachRow = addEachRow,
          .eachColumn = addEachColumn,
          .join = joinPartials,
          .partialBytes = sizeof(Deviations),
          .chains = kSpareTerms * kChains * kDoubles,
          .finish = finishMoments};
}

}  // namespace foothill::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::kernels::cpu {

void addDeviations(Deviations& deviations, const std::byte* terms, int64_t count) {
  FOOTHILL_DISPATCH(addRow)(deviations, terms, count);
}

FoldKernels momentKernels() { return FOOTHILL_DISPATCH(findMoments)(); }

}  // namespace foothill::kernels::cpu
#endif
