#include "kernels/cpu/lanes/arithmetic.h"

#include "kernels/cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/lanes/arithmetic.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/exp-inl.h"
#include "kernels/cpu/matmul/elements-inl.h"
#include "kernels/cpu/pointwise/sleef-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::kernels::cpu::HWY_NAMESPACE {
namespace {

using namespace elements;

// A longer sum in F32 would lose too much.
constexpr int64_t kTermsInOrder = 256;
// The rows of a bag lie anywhere in its table.
constexpr int64_t kTermsAhead = 24;

void filterSpots(const LaneFilter& filter, std::span<const Reach> taps, const float* start) {
  // As many as a 3 x 3 filter's gradient has, and enough to hide the latency of a sum.
  constexpr int kSpots = 9;
  const Floats d;
  const float* const weights = filter.weights;
  float* const results = filter.results;
  const auto total = std::ssize(filter.spots);
  for (int64_t first = 0; first < total; first += kSpots) {
    const Reach* const spots = filter.spots.data() + first;
    const int64_t last = total - first - 1;
    const float* from[kSpots];
    Vector sums[kSpots];
    FOOTHILL_UNROLLED for (int i = 0; i < kSpots; ++i) {
      from[i] = filter.source + spots[std::min<int64_t>(i, last)].source;
      sums[i] = hn::Zero(d);
    }
    for (const Reach tap : taps) {
      const Vector weight = hn::Load(d, weights + tap.own);
      FOOTHILL_UNROLLED for (int i = 0; i < kSpots; ++i) sums[i] =
          hn::MulAdd(weight, hn::Load(d, from[i] + tap.source), sums[i]);
    }
    FOOTHILL_UNROLLED for (int i = 0; i < kSpots; ++i) {
      if (i > last) break;
      float* const result = results + spots[i].own;
      hn::Store(hn::Add(sums[i], hn::Load(d, start != nullptr ? start : result)), d, result);
    }
  }
}

void filterAllLanes(const LaneFilter& filter) {
  size_t done = 0;
  do {
    const size_t count = std::min<size_t>(kTermsInOrder, filter.taps.size() - done);
    filterSpots(filter, filter.taps.subspan(done, count), done == 0 ? filter.start : nullptr);
    done += count;
  } while (done < filter.taps.size());
}

void findAllMaxima(const LaneMaxima& given) {
  const Floats d;
  const LaneMaxima job = given;
  const auto asLanes = [](int64_t place) HWY_ATTR {
    return bitsAs<float>(hn::Set(hn::RebindToSigned<Floats>(), static_cast<int32_t>(place)));
  };
  int64_t result = 0;
  for (const LaneWindow rows : job.rows) {
    for (const LaneWindow columns : job.columns) {
      const int64_t corner = rows.first * job.width + columns.first;
      Vector best = hn::Set(d, -INFINITY),
             where = asLanes(rows.count > 0 && columns.count > 0 ? corner : job.lastPlace);
      for (int64_t row = 0; row < rows.count; ++row) {
        int64_t place = corner + row * job.rowStep * job.width;
        for (int64_t column = 0; column < columns.count; ++column, place += job.columnStep) {
          const Vector x = hn::Load(d, job.image + (place - job.origin) * kLanes);
          const auto wins = hn::Or(hn::Gt(x, best), hn::IsNaN(x));
          where = hn::IfThenElse(wins, asLanes(place), where);
          // Equal numbers differ at most in the sign of a zero.
          best = hn::IfThenElse(wins, x, hn::IfThenElse(hn::Eq(x, best), hn::And(x, best), best));
        }
      }
      hn::Store(best, d, job.values + result);
      hn::Store(where, d, job.places + result);
      result += kLanes;
    }
  }
}

FOOTHILL_SLEEF_UNARY(Logarithm, log, 10);

// A NaN may be lost from the greatest, since it spoils the sum in any case.
void softmaxOfAllLanes(const LaneRows& lines, bool logarithm) {
  const Floats d;
  for (int64_t row = 0; row < lines.rows; ++row) {
    float* const begin = lines.data + row * lines.pitch * kLanes;
    float* const end = begin + lines.columns * kLanes;
    Vector greatest = hn::Load(d, begin);
    for (float* x = begin; x < end; x += kLanes) greatest = hn::Max(greatest, hn::Load(d, x));
    Vector total = hn::Zero(d);
    for (float* x = begin; x < end; x += kLanes) {
      const Vector shifted = hn::Sub(hn::Load(d, x), greatest), power = quickExponential(shifted);
      total = hn::Add(total, power);
      hn::Store(logarithm ? shifted : power, d, x);
    }
    const Vector by = logarithm ? Logarithm::apply(total) : hn::Div(hn::Set(d, 1), total);
    for (float* x = begin; x < end; x += kLanes) {
      hn::Store(logarithm ? hn::Sub(hn::Load(d, x), by) : hn::Mul(hn::Load(d, x), by), d, x);
    }
  }
}

template <bool kListed>
HWY_INLINE int64_t rowOfTerm(const RowSums& job, int64_t term) {
  return kListed ? job.terms[term].row : job.from[term];
}

template <bool kListed>
HWY_INLINE float weightOfTerm(const RowSums& job, int64_t term) {
  return kListed ? job.terms[term].weight : job.weights != nullptr ? job.weights[term] : 1;
}

template <class Source, bool kListed, int kVectors, class D>
HWY_INLINE void sumColumns(D d, const RowSums& job, int64_t row, int64_t column) {
  constexpr int64_t kWidth = hn::MaxLanes(D());
  hn::Vec<D> totals[kVectors];
  FOOTHILL_UNROLLED for (int v = 0; v < kVectors; ++v) totals[v] = hn::Zero(d);
  for (int64_t term = job.ends.data()[row - 1], end = job.ends[row]; term < end;) {
    hn::Vec<D> sums[kVectors];
    FOOTHILL_UNROLLED for (int v = 0; v < kVectors; ++v) sums[v] = hn::Zero(d);
    for (const int64_t stop = std::min(term + kTermsInOrder, end); term < stop; ++term) {
      const auto weight = hn::Set(d, weightOfTerm<kListed>(job, term));
      const int64_t first = rowOfTerm<kListed>(job, term) * job.rows.rowStride + column;
      if (!kListed && term + kTermsAhead < job.count) {
        const int64_t later = job.from[term + kTermsAhead] * job.rows.rowStride + column;
        for (int64_t at = 0; at < kVectors * kWidth; at += Source::kPerLine)
          prefetchLine(Source::at(job.rows.data, later + at));
      }
      FOOTHILL_UNROLLED for (int v = 0; v < kVectors; ++v) {
        sums[v] = hn::MulAdd(weight, Source::load(d, job.rows.data, first + v * kWidth), sums[v]);
      }
    }
    FOOTHILL_UNROLLED for (int v = 0; v < kVectors; ++v) totals[v] = hn::Add(totals[v], sums[v]);
  }
  withFloats(job.sums.dtype, [&](auto target) HWY_ATTR {
    FOOTHILL_UNROLLED for (int v = 0; v < kVectors; ++v) {
      decltype(target)::store(totals[v], job.sums.data, row * job.sums.rowStride + column + v * kWidth);
    }
  });
}

// The lines share the reading of each term. The last stands in for any past the end.
template <class Source, bool kListed>
HWY_INLINE void sumLines(const RowSums& job, int64_t first) {
  int64_t columns[kSummedLines];
  for (int i = 0; i < kSummedLines; ++i) columns[i] = std::min(first + i, job.columns - 1);
  int64_t term = job.ends.data()[-1];
  for (int64_t row = 0; row < std::ssize(job.ends); ++row) {
    double sums[kSummedLines] = {};
    for (const int64_t end = job.ends[row]; term < end; ++term) {
      FOOTHILL_UNROLLED for (int i = 0; i < kSummedLines; ++i) {
        sums[i] += weightOfTerm<kListed>(job, term) *
                   hn::GetLane(Source::load(
                       OneFloat(), job.rows.data,
                       rowOfTerm<kListed>(job, term) * job.rows.rowStride + columns[i] * job.rows.columnStride));
      }
    }
    withFloats(job.sums.dtype, [&](auto target) HWY_ATTR {
      FOOTHILL_UNROLLED for (int i = 0; i < kSummedLines; ++i) {
        decltype(target)::store(hn::Set(OneFloat(), static_cast<float>(sums[i])), job.sums.data,
                                row * job.sums.rowStride + columns[i] * job.sums.columnStride);
      }
    });
  }
}

template <class Source, bool kListed>
[[gnu::flatten]] void sumRowsOf(const RowSums job) {
  const auto rows = std::ssize(job.ends);
  if (job.columns < kLanes || job.rows.columnStride != 1 || job.sums.columnStride != 1) {
    for (int64_t column = 0; column < job.columns; column += kSummedLines) sumLines<Source, kListed>(job, column);
    return;
  }
  for (int64_t row = 0; row < rows; ++row) {
    int64_t column = 0;
    for (; column + 4 * kLanes <= job.columns; column += 4 * kLanes)
      sumColumns<Source, kListed, 4>(Floats(), job, row, column);
    for (; column + 2 * kLanes <= job.columns; column += 2 * kLanes)
      sumColumns<Source, kListed, 2>(Floats(), job, row, column);
    for (; column < job.columns; column += kLanes) {
      sumColumns<Source, kListed, 1>(Floats(), job, row, std::min(column, job.columns - kLanes));
    }
  }
}

void sumAnyRows(const RowSums& job) {
  withFloats(job.rows.dtype, [&](auto source) HWY_ATTR {
    job.terms != nullptr ? sumRowsOf<decltype(source), true>(job) : sumRowsOf<decltype(source), false>(job);
  });
}

}  // namespace
}  // namespace foothill::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::kernels::cpu {

void filterLanes(const LaneFilter& filter) { FOOTHILL_DISPATCH(filterAllLanes)(filter); }

void findMaxima(const LaneMaxima& job) { FOOTHILL_DISPATCH(findAllMaxima)(job); }

void softmaxOfLanes(const LaneRows& lines, bool logarithm) { FOOTHILL_DISPATCH(softmaxOfAllLanes)(lines, logarithm); }

void sumRows(const RowSums& job) { FOOTHILL_DISPATCH(sumAnyRows)(job); }

}  // namespace foothill::kernels::cpu
#endif
