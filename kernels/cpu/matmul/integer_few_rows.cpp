// Products of a few packed rows with bytes that are read once, where they lie.
#include "kernels/cpu/matmul/integers.h"
#include "kernels/cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/matmul/integer_few_rows.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/matmul/words-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::kernels::cpu::HWY_NAMESPACE {
namespace {

using namespace words;

// ---- Weights that lie along the depth: each sum is a dot product.

template <class Dots, int kRows>
HWY_INLINE void addFourByteDots(WordRows x, int64_t partStride, ByteRows columns, int64_t depth, Quarters quarters,
                                const Stream& stream, int64_t place, WordRows sums) {
  const WordLanes d;
  const std::byte* source[4];
  Words dots[kRows][4];
  FOOTHILL_UNROLLED for (int i = 0; i < 4; ++i) {
    source[i] = columns[quarters.column(i, place)];
    FOOTHILL_UNROLLED for (int row = 0; row < kRows; ++row) dots[row][i] = hn::Zero(d);
  }
  const auto step = [&](int64_t quad, const auto& load) HWY_ATTR {
    FOOTHILL_UNROLLED for (int i = 0; i < 4; ++i) {
      const Words quads = load(i);
      FOOTHILL_UNROLLED for (int part = 0; part < Dots::kParts; ++part) {
        const Words right = Dots::right(quads, part);
        FOOTHILL_UNROLLED for (int row = 0; row < kRows; ++row) {
          dots[row][i] = Dots::add(dots[row][i], hn::LoadU(d, x[row] + part * partStride + quad), right);
        }
      }
    }
  };
  int64_t k = 0;
  for (; k + kVectorBytes <= depth; k += kVectorBytes) {
    const int64_t ahead = stream.aheadOf(k);
    FOOTHILL_UNROLLED for (int i = 0; i < 4; ++i) __builtin_prefetch(source[i] + ahead);
    step(k >> 2, [&](int i) HWY_ATTR { return loadQuads(source[i] + k); });
  }
  if (k < depth) step(k >> 2, [&](int i) HWY_ATTR { return loadQuads(PaddedBytes(source[i] + k, depth - k).bytes); });
  FOOTHILL_UNROLLED for (int row = 0; row < kRows; ++row) quarters.addLanes(dots[row], place, sums[row]);
}

template <class Dots>
void addByteDots(const IntegerProduct& p, int64_t partStride, const Matrix& b) {
  const Quarters quarters(p.columns);
  const Stream stream(p.depth, b.columnStride);
  for (int64_t place = 0; place < quarters.length; ++place) {
    forRowGroups(p.rows, [&](auto count, int64_t row) HWY_ATTR {
      addFourByteDots<Dots, decltype(count)::value>(p.a.from(row, 0), partStride, {b.data, b.columnStride}, p.depth,
                                                    quarters, stream, place, p.sums.from(row, 0));
    });
  }
}

// ---- Weights that lie along their rows: the sums are a combination of those.

template <class Dots>
void addByteCombinations(const IntegerProduct p, int64_t partStride, const Matrix b) {
  // Eight vectors of weights are held at a time.
  constexpr int64_t kQuads = 2 / Dots::kParts;
  const WordLanes d;
  for (int64_t quad = 0; 4 * quad < p.depth; quad += kQuads) {
    for (int64_t column = 0; column < p.columns; column += kVectorBytes) {
      const Patch<4 * kQuads, kVectorBytes> patch(b, 4 * quad, column, p.depth, p.columns);
      Words right[kQuads][Dots::kParts][4];
      FOOTHILL_UNROLLED for (int64_t q = 0; q < kQuads; ++q) {
        Words quads[4];
        quadsAcross(patch.rows().from(4 * q, 0), quads);
        FOOTHILL_UNROLLED for (int i = 0; i < 4; ++i) {
          __builtin_prefetch(patch.rows()[4 * (kQuads + q) + i]);
          FOOTHILL_UNROLLED for (int part = 0; part < Dots::kParts; ++part) right[q][part][i] =
              Dots::right(quads[i], part);
        }
      }
      for (int64_t row = 0; row < p.rows; ++row) {
        Words left[kQuads][Dots::kParts];
        FOOTHILL_UNROLLED for (int64_t q = 0; q < kQuads; ++q) {
          FOOTHILL_UNROLLED for (int part = 0; part < Dots::kParts; ++part) {
            left[q][part] = hn::Set(d, p.a[row][part * partStride + quad + q]);
          }
        }
        FOOTHILL_UNROLLED for (int i = 0; i < 4; ++i) {
          uint32_t* place = p.sums[row] + column + i * kLanes;
          Words sum = hn::LoadU(d, place);
          FOOTHILL_UNROLLED for (int64_t q = 0; q < kQuads; ++q) {
            FOOTHILL_UNROLLED for (int part = 0; part < Dots::kParts; ++part) {
              sum = Dots::add(sum, left[q][part], right[q][part][i]);
            }
          }
          hn::StoreU(sum, d, place);
        }
      }
    }
  }
}

void multiplyFewByteRows(const IntegerProduct& p, const Matrix& b) {
  withDots([&](auto dots) HWY_ATTR {
    using Dots = decltype(dots);
    for (int64_t row = 0; row < p.rows; ++row) {
      const Words first = Dots::first(p.a[row]);
      for (int64_t column = 0; column < p.columns; column += kVectorBytes) {
        FOOTHILL_UNROLLED for (int i = 0; i < 4; ++i) hn::StoreU(first, WordLanes(), p.sums[row] + column + i * kLanes);
      }
    }
    const int64_t partStride = wordsOfDepth(p.dtype, p.depth) / Dots::kParts;
    if (b.rowStride == 1) return addByteDots<Dots>(p, partStride, b);
    addByteCombinations<Dots>(p, partStride, b);
  });
}

}  // namespace
}  // namespace foothill::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::kernels::cpu {

void multiplyFewWordRows(const IntegerProduct& product, const Matrix& b) {
  FOOTHILL_DISPATCH(multiplyFewByteRows)(product, b);
}

}  // namespace foothill::kernels::cpu
#endif
