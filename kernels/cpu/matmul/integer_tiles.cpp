// A packed row or panel holds the first part of every quad, and then the second if there is one.
#include "kernels/cpu/matmul/integers.h"
#include "kernels/cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/matmul/integer_tiles.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/matmul/tile-inl.h"
#include "kernels/cpu/matmul/words-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::kernels::cpu::HWY_NAMESPACE {
namespace {

using namespace words;

int64_t paddedDepth(int64_t depth) { return (depth + kIntegerDepthUnit - 1) & -kIntegerDepthUnit; }

int64_t wordsOfUnit(DType dtype) {
  int64_t count = kIntegerDepthUnit;
  if (sizeOf(dtype) == 1) withDots([&](auto dots) HWY_ATTR { count = count / 4 * decltype(dots)::kParts; });
  return count;
}

// ---- Bytes

template <class Dots>
void packLeftBytes(const Matrix& a, int64_t rows, int64_t depth, WordRows to) {
  const WordLanes d;
  const int64_t quads = paddedDepth(depth) / 4;
  for (int64_t row = 0; row < rows; ++row) {
    [[maybe_unused]] Words excess = hn::Zero(d);
    FOOTHILL_UNROLLED for (int part = 0; part < Dots::kParts; ++part) {
      for (int64_t quad = 0; quad < quads; quad += kLanes) {
        const Patch<1, kVectorBytes> patch(a, row, 4 * quad, rows, depth);
        const Words left = Dots::left(loadQuads(patch.rows().data), part);
        hn::StoreU(left, d, to[row] + part * quads + quad);
        if constexpr (Dots::kExcess != 0) excess = Dots::add(excess, left, Dots::right(hn::Zero(d), part));
      }
    }
    if constexpr (Dots::kExcess != 0) to[row][-1] = 0 - hn::GetLane(hn::SumOfLanes(d, excess));
  }
}

template <class Dots>
void packRightBytes(const Matrix b, int64_t depth, int64_t columns, uint32_t* panels) {
  const int64_t quads = paddedDepth(depth) / 4;
  const int64_t paddedColumns = (columns + kTileColumns - 1) & -kTileColumns;
  const auto put = [=](Words v, int64_t quad, int64_t column) HWY_ATTR {
    uint32_t* place = panels + (column & -kTileColumns) * quads * Dots::kParts + (column & (kTileColumns - 1));
    FOOTHILL_UNROLLED for (int part = 0; part < Dots::kParts; ++part) {
      hn::Store(Dots::right(v, part), WordLanes(), place + (part * quads + quad) * kTileColumns);
    }
  };
  Words v[4];
  if (b.rowStride == 1) {
    const Matrix turned = b.transposed();
    for (int64_t column = 0; column < paddedColumns; column += kLanes) {
      for (int64_t quad = 0; quad < quads; quad += 4) {
        const Patch<kLanes, 16> patch(turned, column, 4 * quad, columns, depth);
        FOOTHILL_UNROLLED for (int64_t i = 0; i < kLanes; i += 4) {
          __builtin_prefetch(patch.rows()[kLanes + i + quad / 4 % 4]);
        }
        quadsDown(patch.rows(), v);
        FOOTHILL_UNROLLED for (int i = 0; i < 4; ++i) put(v[i], quad + i, column);
      }
    }
    return;
  }
  for (int64_t quad = 0; quad < quads; ++quad) {
    for (int64_t column = 0; column < paddedColumns; column += kVectorBytes) {
      const Patch<4, kVectorBytes> patch(b, 4 * quad, column, depth, columns);
      FOOTHILL_UNROLLED for (int i = 0; i < 4; ++i) __builtin_prefetch(patch.rows()[8 + i]);
      quadsAcross(patch.rows(), v);
      FOOTHILL_UNROLLED for (int i = 0; i < 4; ++i) put(v[i], quad, column + i * kLanes);
    }
  }
}

// ---- Wider integers. Results keep no more bits than they have, so their signs do not matter.

void packWide(const Matrix& from, int64_t rows, int64_t columns, int64_t paddedColumns, WordRows to) {
  for (int64_t row = 0; row < rows; ++row) {
    loadIntegers(from.from(row, 0), columns, to[row]);
    std::fill(to[row] + columns, to[row] + paddedColumns, 0);
  }
}

void packAnyLeft(const Matrix& a, int64_t rows, int64_t depth, WordRows to) {
  if (sizeOf(a.dtype) > 1) return packWide(a, rows, depth, paddedDepth(depth), to);
  withDots([&](auto dots) HWY_ATTR { packLeftBytes<decltype(dots)>(a, rows, depth, to); });
}

void packAnyRight(const Matrix& b, int64_t depth, int64_t columns, uint32_t* panels) {
  if (sizeOf(b.dtype) == 1) {
    return withDots([&](auto dots) HWY_ATTR { packRightBytes<decltype(dots)>(b, depth, columns, panels); });
  }
  for (int64_t column = 0; column < columns; column += kTileColumns) {
    const WordRows panel{panels + column * paddedDepth(depth), kTileColumns};
    packWide(b.from(0, column), depth, std::min(kTileColumns, columns - column), kTileColumns, panel);
    std::fill(panel[depth], panel[paddedDepth(depth)], 0);
  }
}

void multiplyAllWordTiles(const IntegerProduct& p, const uint32_t* panels, bool adds) {
  const int64_t depth = wordsOfDepth(p.dtype, p.depth);
  const auto* tiles = kTiles<SingleProducts>;
  if (sizeOf(p.dtype) == 1) withDots([&](auto dots) HWY_ATTR { tiles = kTiles<decltype(dots)>; });
  for (int64_t row = 0; row < p.rows; row += kTileRows) {
    const auto tile = tiles[std::min(kTileRows, p.rows - row) - 1];
    for (int64_t column = 0; column < p.columns; column += kTileColumns) {
      tile(p.a.from(row, 0), {panels + column * depth, kTileColumns}, depth, p.sums.from(row, column), adds);
    }
  }
}

}  // namespace
}  // namespace foothill::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::kernels::cpu {

int64_t wordsOfDepthUnit(DType dtype) { return FOOTHILL_DISPATCH(wordsOfUnit)(dtype); }

void packLeftWords(const Matrix& a, int64_t rows, int64_t depth, WordRows to) {
  FOOTHILL_DISPATCH(packAnyLeft)(a, rows, depth, to);
}

void packRightWords(const Matrix& b, int64_t depth, int64_t columns, uint32_t* panels) {
  FOOTHILL_DISPATCH(packAnyRight)(b, depth, columns, panels);
}

void multiplyWordTiles(const IntegerProduct& product, const uint32_t* panels, bool adds) {
  FOOTHILL_DISPATCH(multiplyAllWordTiles)(product, panels, adds);
}

}  // namespace foothill::kernels::cpu
#endif
