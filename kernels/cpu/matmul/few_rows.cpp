#include "kernels/cpu/matmul/few_rows.h"

#include "kernels/cpu/matmul/fixed_point.h"
#include "kernels/cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/matmul/few_rows.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/matmul/elements-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::kernels::cpu::HWY_NAMESPACE {
namespace {

using namespace elements;

// ---- Weights that lie along the depth: each sum is a dot product.

template <class Source, int kRows>
HWY_INLINE void addFourDots(FloatRows x, const Matrix& w, int64_t depth, Quarters quarters, const Stream& stream,
                            int64_t place, FloatRows sums) {
  const Floats d;
  const std::byte* source[4];
  Vector dots[kRows][4];
  FOOTHILL_UNROLLED for (int i = 0; i < 4; ++i) {
    source[i] = Source::at(w.data, quarters.column(i, place) * w.columnStride);
    FOOTHILL_UNROLLED for (int row = 0; row < kRows; ++row) dots[row][i] = hn::Zero(d);
  }
  const auto step = [&](const auto& loadLeft, const auto& loadRight) HWY_ATTR {
    Vector left[kRows];
    FOOTHILL_UNROLLED for (int row = 0; row < kRows; ++row) left[row] = loadLeft(row);
    FOOTHILL_UNROLLED for (int i = 0; i < 4; ++i) {
      const Vector right = loadRight(i);
      FOOTHILL_UNROLLED for (int row = 0; row < kRows; ++row) dots[row][i] = hn::MulAdd(left[row], right, dots[row][i]);
    }
  };
  const auto wholeStep = [&](int64_t k) HWY_ATTR {
    step([&](int row) HWY_ATTR { return hn::LoadU(d, x[row] + k); },
         [&](int i) HWY_ATTR { return Source::load(d, source[i], k); });
  };
  int64_t k = 0;
  for (; k + Source::kPerLine <= depth; k += Source::kPerLine) {
    const int64_t ahead = stream.aheadOf(k * int64_t{sizeof(typename Source::Stored)});
    FOOTHILL_UNROLLED for (int i = 0; i < 4; ++i) __builtin_prefetch(source[i] + ahead);
    _Pragma("GCC unroll 2") for (int64_t part = 0; part < Source::kPerLine; part += kLanes) wholeStep(k + part);
  }
  for (; k + kLanes <= depth; k += kLanes) wholeStep(k);
  if (k < depth) {
    const int64_t bytes = Source::at(w.data, depth - k) - w.data;
    step([&](int row) HWY_ATTR { return Singles::load(d, PaddedBytes(x[row] + k, (depth - k) * 4).bytes, 0); },
         [&](int i) HWY_ATTR { return Source::load(d, PaddedBytes(Source::at(source[i], k), bytes).bytes, 0); });
  }
  FOOTHILL_UNROLLED for (int row = 0; row < kRows; ++row) quarters.addLanes(dots[row], place, sums[row]);
}

template <class Source>
void addDots(const FewRows& p) {
  const Matrix w = p.weights.codes.from(p.block.row, p.block.column);
  const Quarters quarters(p.block.columns);
  const Stream stream(std::max<int64_t>(p.block.depth, 1) * sizeOf(w.dtype), w.columnStride * sizeOf(w.dtype),
                      p.aheadBytes);
  for (int64_t place = 0; place < quarters.length; ++place) {
    forRowGroups(p.rows, [&](auto count, int64_t row) HWY_ATTR {
      addFourDots<Source, decltype(count)::value>(p.x.from(row, 0), w, p.block.depth, quarters, stream, place,
                                                  p.sums.from(row, 0));
    });
  }
}

// ---- Weights that lie along their rows: the sums are a combination of those.

struct Combination {
  FloatRows x;
  Matrix w;
  int64_t depth;
  int64_t columns;
  const float* scales;  // for each column, or null
  FloatRows sums;
  int64_t aheadLines;
};

template <class Source, int kRows, int kVectors, class D>
HWY_INLINE void combineColumns(D d, const Combination& c, int64_t column) {
  constexpr int64_t kWidth = hn::MaxLanes(D());
  // Near the end of these rows, the next ones are prefetched.
  const int64_t reach = std::min(c.aheadLines * Source::kPerLine, c.columns);
  const int64_t ahead = column + reach + (column + reach < c.columns ? 0 : c.depth * c.w.rowStride - c.columns);
  hn::Vec<D> sums[kRows][kVectors];
  FOOTHILL_UNROLLED for (int row = 0; row < kRows; ++row) {
    FOOTHILL_UNROLLED for (int v = 0; v < kVectors; ++v) sums[row][v] = hn::Zero(d);
  }
  for (int64_t k = 0; k < c.depth; ++k) {
    const std::byte* source = Source::at(static_cast<const std::byte*>(c.w.data), k * c.w.rowStride);
    hn::Vec<D> left[kRows];
    FOOTHILL_UNROLLED for (int row = 0; row < kRows; ++row) left[row] = hn::Set(d, c.x[row][k]);
    FOOTHILL_UNROLLED for (int v = 0; v < kVectors; ++v) {
      if (v * kWidth % Source::kPerLine == 0) __builtin_prefetch(Source::at(source, ahead + v * kWidth));
      const auto right = Source::load(d, source, column + v * kWidth);
      FOOTHILL_UNROLLED for (int row = 0; row < kRows; ++row) sums[row][v] = hn::MulAdd(left[row], right, sums[row][v]);
    }
  }
  FOOTHILL_UNROLLED for (int v = 0; v < kVectors; ++v) {
    const int64_t place = column + v * kWidth;
    const auto scale = c.scales != nullptr ? hn::LoadU(d, c.scales + place) : hn::Set(d, 1.0F);
    FOOTHILL_UNROLLED for (int row = 0; row < kRows; ++row) {
      hn::StoreU(hn::MulAdd(sums[row][v], scale, hn::LoadU(d, c.sums[row] + place)), d, c.sums[row] + place);
    }
  }
}

template <class Source, int kRows>
HWY_NOINLINE void combine(Combination c) {
  int64_t column = 0;
  for (; column + 4 * kLanes <= c.columns; column += 4 * kLanes) combineColumns<Source, kRows, 4>(Floats(), c, column);
  forLanes(c.columns - column,
           [&](auto d, int64_t rest) HWY_ATTR { combineColumns<Source, kRows, 1>(d, c, column + rest); });
}

void addBySquares(const FewRows& p);

template <class Source>
void addCombinations(const FewRows& p) {
  const Weights& w = p.weights;
  // Rows that are far apart are each a stream of their own, so only a few are read side by side.
  const int64_t rowsAtOnce =
      std::abs(w.codes.rowStride) > 2 * kWeightLinesAhead * Source::kPerLine ? (p.rows == 1 ? 4 : 8) : 32;
  float scales[kMaxFewRowsColumns];
  for (int64_t k = 0, groupEnd = w.scale ? 0 : p.block.depth, depth = 0; k < p.block.depth; k += depth) {
    if (k == groupEnd) {
      const int64_t group = (p.block.row + k) / w.group;
      groupEnd = std::min(p.block.depth, (group + 1) * w.group - p.block.row);
      widenMatrix(w.scale.from(group, p.block.column), 1, p.block.columns, {scales, 0});
      // An infinite scale must meet each code, and not their sum.
      if (!allFinite({scales, 0}, 1, p.block.columns)) {
        depth = groupEnd - k;
        addBySquares({p.x.from(0, k), p.rows, w, {p.block.row + k, p.block.column, depth, p.block.columns}, p.sums});
        continue;
      }
    }
    depth = std::min(rowsAtOnce, groupEnd - k);
    forRowGroups(p.rows, [&](auto count, int64_t row) HWY_ATTR {
      combine<Source, decltype(count)::value>({p.x.from(row, k), w.codes.from(p.block.row + k, p.block.column), depth,
                                               p.block.columns, w.scale ? scales : nullptr, p.sums.from(row, 0),
                                               p.aheadBytes / kCacheLine});
    });
  }
}

// ---- Any other weights go through the first-level cache, a square at a time.

void addBySquares(const FewRows& p) {
  constexpr int64_t kSide = kMaxWidenedColumns;
  HWY_ALIGN float square[kSide * kSide];
  const FloatRows values{square, kSide};
  const Weights widened{values.matrix()};
  for (int64_t column = 0; column < p.block.columns; column += kSide) {
    for (int64_t k = 0; k < p.block.depth; k += kSide) {
      const int64_t depth = std::min(kSide, p.block.depth - k);
      const int64_t columns = std::min(kSide, p.block.columns - column);
      widenWeights(p.weights, {p.block.row + k, p.block.column + column, depth, columns}, values);
      addCombinations<Singles>({p.x.from(0, k), p.rows, widened, {0, 0, depth, columns}, p.sums.from(0, column)});
    }
  }
}

void addAnyRows(const FewRows& p) {
  const Weights& w = p.weights;
  if (w.codes.rowStride == 1 && !w.scale) {
    withFloats(w.codes.dtype, [&](auto source) HWY_ATTR { addDots<decltype(source)>(p); });
  } else if (w.codes.columnStride == 1 && !w.offset) {
    withAny(w.codes.dtype, [&](auto source) HWY_ATTR { addCombinations<decltype(source)>(p); });
  } else {
    addBySquares(p);
  }
}

}  // namespace
}  // namespace foothill::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::kernels::cpu {

void addFewRows(const FewRows& product) { FOOTHILL_DISPATCH(addAnyRows)(product); }

}  // namespace foothill::kernels::cpu
#endif
