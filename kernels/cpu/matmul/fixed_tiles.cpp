// Tiles of rows in fixed point times packed codes. The registers hold a run's integer sums, and memory the scaled ones.
#include "kernels/cpu/matmul/fixed_point.h"
#include "kernels/cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/matmul/fixed_tiles.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/matmul/tile-inl.h"
#include "kernels/cpu/matmul/words-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::kernels::cpu::HWY_NAMESPACE {
namespace {

using namespace words;

constexpr int64_t kPackedRunWords = kRowsOfPackedRun * kTileColumns;

// ---- Packing. Each function fills the words of one panel.

template <int kBits>
void packAlongDepth(const Matrix& codes, int64_t depth, int64_t columns, uint32_t* panel) {
  constexpr int kParts = 16 / kBits;
  const Matrix bytes{codes.data, DType::kI8, codes.columnStride * kBits / 8, 1};
  for (int64_t column = 0; column < kTileColumns; column += kLanes) {
    for (int64_t quad = 0; quad < runsOf(depth) * kRunWords / kParts; quad += 4) {
      const Patch<kLanes, 16> patch(bytes, column, 4 * quad, columns, depth * kBits / 8);
      FOOTHILL_UNROLLED for (int64_t i = 0; i < kLanes; i += 4) {
        __builtin_prefetch(patch.rows()[2 * kLanes + i + quad / 4 % 4]);
      }
      Words quads[4];
      quadsDown(patch.rows(), quads);
      const int64_t word = quad * kParts;
      uint32_t* place = panel + (word + word / kRunWords) * kTileColumns + column;
      FOOTHILL_UNROLLED for (int i = 0; i < 4 * kParts; ++i) {
        hn::Store(pairsOfCodes<kBits>(quads[i / kParts], i % kParts), WordLanes(), place + i * kTileColumns);
      }
    }
  }
}

void packAnyLayout(const Matrix& codes, int64_t depth, int64_t columns, uint32_t* panel) {
  const int64_t apart = codes.dtype == DType::kI4 ? 4 : 2;
  const WordLanes d;
  HWY_ALIGN float values[kRun][kTileColumns];
  for (int64_t k = 0; k < depth; k += kRun, panel += kPackedRunWords) {
    if (depth - k < kRun || columns < kTileColumns) std::memset(values, 0, sizeof values);
    widenMatrix(codes.from(k, 0), std::min(kRun, depth - k), columns, {values[0], kTileColumns});
    for (int64_t word = 0; word < kRunWords; ++word) {
      const int64_t row = word + (word & -apart);
      __builtin_prefetch(codes.from(k + 2 * word, 2 * kTileColumns).data);
      __builtin_prefetch(codes.from(k + 2 * word + 1, 2 * kTileColumns).data);
      FOOTHILL_UNROLLED for (int64_t column = 0; column < kTileColumns; column += kLanes) {
        const auto integers = [&](int64_t of) HWY_ATTR {
          return bitsAs<uint32_t>(hn::Add(hn::Load(Floats(), values[of] + column), hn::Set(Floats(), 0x1.8p23F)));
        };
        const Words pairs = hn::OrAnd(hn::ShiftLeft<16>(integers(row + apart)), integers(row), hn::Set(d, 0xFFFF));
        hn::Store(pairs, d, panel + word * kTileColumns + column);
      }
    }
  }
}

void packScales(const Weights& w, const WeightBlock& block, uint32_t* panel) {
  constexpr int64_t kRunsAtOnce = 64;
  HWY_ALIGN float scales[kRunsAtOnce][kTileColumns];
  if (block.columns < kTileColumns) std::memset(scales, 0, sizeof scales);
  const auto groupOf = [&](int64_t run) { return (block.row + run * kRun) / w.group; };
  for (int64_t first = 0; first < runsOf(block.depth); first += kRunsAtOnce) {
    const int64_t end = std::min(runsOf(block.depth), first + kRunsAtOnce);
    const int64_t firstGroup = groupOf(first);
    widenMatrix(w.scale.from(firstGroup, block.column), groupOf(end - 1) - firstGroup + 1, block.columns,
                {scales[0], kTileColumns});
    for (int64_t run = first; run < end; ++run) {
      std::memcpy(panel + run * kPackedRunWords + kRunWords * kTileColumns, scales[groupOf(run) - firstGroup],
                  sizeof scales[0]);
    }
  }
}

void packAllCodes(const Weights& w, const WeightBlock& block, uint32_t* panels) {
  const auto pack = w.codes.rowStride != 1        ? packAnyLayout
                    : w.codes.dtype == DType::kI4 ? packAlongDepth<4>
                                                  : packAlongDepth<8>;
  for (int64_t column = 0; column < block.columns; column += kTileColumns) {
    const WeightBlock part{block.row, block.column + column, block.depth,
                           std::min(kTileColumns, block.columns - column)};
    uint32_t* panel = panels + column * runsOf(block.depth) * kRowsOfPackedRun;
    pack(w.codes.from(part.row, part.column), part.depth, part.columns, panel);
    packScales(w, part, panel);
  }
}

// ---- Multiplying

template <class Dots, int kRows>
HWY_NOINLINE void addRuns(WordRows a, FloatRows steps, const uint32_t* b, int64_t runs, FloatRows c) {
  const WordLanes d;
  for (int64_t run = 0; run < runs; ++run, b += kPackedRunWords, a.data += kRunWords) {
    Words sums[kRows][kTileVectors];
    const auto step = [&](int64_t k, bool begins) HWY_ATTR {
      Words right[kTileVectors];
      FOOTHILL_UNROLLED for (int v = 0; v < kTileVectors; ++v) right[v] =
          hn::Load(d, b + k * kTileColumns + v * kLanes);
      FOOTHILL_UNROLLED for (int row = 0; row < kRows; ++row) {
        const Words left = hn::Set(d, a[row][k]);
        FOOTHILL_UNROLLED for (int v = 0; v < kTileVectors; ++v) {
          sums[row][v] = begins ? Dots::multiply(left, right[v]) : Dots::add(sums[row][v], left, right[v]);
        }
      }
    };
    step(0, true);
    _Pragma("GCC unroll 1") for (int64_t k = 1; k < kRunWords; ++k) step(k, false);
    Vector scales[kTileVectors];
    FOOTHILL_UNROLLED for (int v = 0; v < kTileVectors; ++v) {
      scales[v] = bitsAs<float>(hn::Load(d, b + kRunWords * kTileColumns + v * kLanes));
    }
    FOOTHILL_UNROLLED for (int row = 0; row < kRows; ++row) {
      const Vector ofRow = hn::Set(Floats(), steps[row][run]);
      FOOTHILL_UNROLLED for (int v = 0; v < kTileVectors; ++v) {
        float* place = c[row] + v * kLanes;
        const Vector sum = hn::Mul(asFloats(sums[row][v]), ofRow);
        hn::StoreU(hn::MulAdd(sum, scales[v], hn::LoadU(Floats(), place)), Floats(), place);
      }
    }
  }
}

template <class Dots>
void addTilesWith(const FixedRows& x, int64_t rows, const WeightBlock& block, const uint32_t* panels, FloatRows sums) {
  static constexpr decltype(&addRuns<Dots, 1>) kByRows[kTileRows] = {
      addRuns<Dots, 1>, addRuns<Dots, 2>, addRuns<Dots, 3>, addRuns<Dots, 4>, addRuns<Dots, 5>, addRuns<Dots, 6>};
  const int64_t first = block.row / kRun;
  const int64_t runs = runsOf(block.depth);
  for (int64_t row = 0; row < rows; row += kTileRows) {
    const int64_t count = std::min(kTileRows, rows - row);
    for (int64_t column = 0; column < block.columns; column += kTileColumns) {
      const uint32_t* panel = panels + column * runs * kRowsOfPackedRun;
      kByRows[count - 1](x.words.from(row, first * kRunWords), x.steps.from(row, first), panel, runs,
                         sums.from(row, column));
      for (int64_t i = row; i < row + count; ++i) {
        for (Remainder& remainder : x.remainders[i]) {
          if (remainder.run < first || remainder.run >= first + runs) continue;
          addRuns<Dots, 1>({remainder.words, 0}, {&remainder.step, 0},
                           panel + (remainder.run - first) * kPackedRunWords, 1, sums.from(i, column));
        }
      }
    }
  }
}

void addAllTiles(const FixedRows& x, int64_t rows, const WeightBlock& block, const uint32_t* panels, FloatRows sums) {
  withPairDots([&](auto dots) HWY_ATTR { addTilesWith<decltype(dots)>(x, rows, block, panels, sums); });
}

}  // namespace
}  // namespace foothill::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::kernels::cpu {

// Elsewhere a pair takes as many turns of the same units as two fused multiply-adds do.
bool fixedTilesPay() {
  static const bool kPay = activeIsa() == Isa::kAvx512 ? hasByteDots() : activeIsa() >= Isa::kSse4;
  return kPay;
}

void packCodes(const Weights& from, const WeightBlock& block, uint32_t* panels) {
  FOOTHILL_DISPATCH(packAllCodes)(from, block, panels);
}

void addFixedTiles(const FixedRows& x, int64_t rows, const WeightBlock& block, const uint32_t* panels, FloatRows sums) {
  FOOTHILL_DISPATCH(addAllTiles)(x, rows, block, panels, sums);
}

}  // namespace foothill::kernels::cpu
#endif
