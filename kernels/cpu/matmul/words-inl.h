// Highway includes this once for each target.
#if defined(FOOTHILL_KERNELS_CPU_MATMUL_WORDS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOOTHILL_KERNELS_CPU_MATMUL_WORDS_INL_H
#undef FOOTHILL_KERNELS_CPU_MATMUL_WORDS_INL_H
#else
#define FOOTHILL_KERNELS_CPU_MATMUL_WORDS_INL_H
#endif

#include "kernels/cpu/matmul/elements-inl.h"
#include "kernels/cpu/matmul/integers.h"

// Integer arithmetic on 32-bit lanes. Bytes are read as quads: four neighbours along the depth, in one lane. An
// arithmetic turns a quad into kParts words, and `add` multiplies two words. No step saturates, so all give equal sums.
HWY_BEFORE_NAMESPACE();
namespace foothill::kernels::cpu::HWY_NAMESPACE {
namespace words {

using namespace elements;
using WordLanes = hn::ScalableTag<uint32_t>;
using Words = hn::Vec<WordLanes>;
inline constexpr int64_t kVectorBytes = 4 * kLanes;

HWY_INLINE Words loadQuads(const std::byte* bytes) {
  return hn::LoadU(WordLanes(), reinterpret_cast<const uint32_t*>(bytes));
}

// What most arithmetics share.
struct WholeWords {
  using Lane = uint32_t;
  static constexpr int kParts = 1;
  // By how much `right` raises each code. The first sum of a row takes it off again.
  static constexpr uint32_t kExcess = 0;

  static HWY_INLINE Words left(Words quads, int /*part*/) { return quads; }
  static HWY_INLINE Words right(Words quads, int /*part*/) { return quads; }
  static HWY_INLINE Words first(const uint32_t* /*left*/) { return hn::Zero(WordLanes()); }
};

// For integers of 16 and 32 bits, each of which is a word.
struct SingleProducts : WholeWords {
  static HWY_INLINE Words add(Words sum, Words left, Words right) { return hn::Add(sum, product(left, right)); }
};

// For words that each hold two 16-bit integers.
struct PortablePairDots : WholeWords {
  static HWY_INLINE Words multiply(Words left, Words right) {
#if HWY_TARGET == HWY_SCALAR
    const auto half = [&](int bit) HWY_ATTR {
      return static_cast<uint32_t>(static_cast<int16_t>(hn::GetLane(left) >> bit) *
                                   static_cast<int16_t>(hn::GetLane(right) >> bit));
    };
    return hn::Set(WordLanes(), half(0) + half(16));
#else
    const hn::Repartition<int16_t, WordLanes> pairs;
    const hn::RebindToSigned<WordLanes> sums;
    auto second = hn::Zero(sums);
    const auto first = hn::ReorderWidenMulAccumulate(sums, hn::BitCast(pairs, left), hn::BitCast(pairs, right),
                                                     hn::Zero(sums), second);
    return bitsAs<uint32_t>(hn::RearrangeToOddPlusEven(first, second));
#endif
  }
  static HWY_INLINE Words add(Words sum, Words left, Words right) {
#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_SSE4
    // A tile has one register to spare. Given the two apart, g++ multiplies far ahead and spills the sums.
    auto total = sum.raw;
    decltype(total) products;
#if HWY_TARGET == HWY_AVX2
    asm("vpmaddwd %3, %2, %1\nvpaddd %1, %0, %0" : "+x"(total), "=x"(products) : "x"(left.raw), "x"(right.raw));
#else
    asm("movdqa %2, %1\npmaddwd %3, %1\npaddd %1, %0" : "+x"(total), "=&x"(products) : "x"(left.raw), "x"(right.raw));
#endif
    return Words{total};
#else
    return hn::Add(sum, multiply(left, right));
#endif
  }
};

// Signed code number `part` of each half of a word, as such a pair.
template <int kBits>
HWY_INLINE Words pairsOfCodes(Words codes, int part) {
  const int above = 16 - kBits * (part + 1);
#if HWY_TARGET == HWY_SCALAR
  const auto half = [&](int bit) HWY_ATTR {
    return uint32_t{static_cast<uint16_t>(static_cast<int16_t>(hn::GetLane(codes) >> bit << above) >> (16 - kBits))};
  };
  return hn::Set(WordLanes(), half(0) | half(16) << 16);
#else
  const auto halves = hn::BitCast(hn::Repartition<int16_t, WordLanes>(), codes);
  return hn::BitCast(WordLanes(), hn::ShiftRight<16 - kBits>(above == 0 ? halves : hn::ShiftLeftSame(halves, above)));
#endif
}

HWY_INLINE Vector asFloats(Words sums) { return hn::ConvertTo(Floats(), bitsAs<int32_t>(sums)); }

#if HWY_TARGET == HWY_SCALAR
struct PortableDots : WholeWords {
  static HWY_INLINE Words add(Words sum, Words left, Words right) {
    int32_t dot = 0;
    FOOTHILL_UNROLLED for (int bit = 0; bit < 32; bit += 8) {
      dot += static_cast<int8_t>(hn::GetLane(left) >> bit) * static_cast<int8_t>(hn::GetLane(right) >> bit);
    }
    return hn::Set(WordLanes(), hn::GetLane(sum) + static_cast<uint32_t>(dot));
  }
};
#else
// The even and the odd bytes of a quad are each a pair.
struct PortableDots : PortablePairDots {
  static constexpr int kParts = 2;

  static HWY_INLINE Words left(Words quads, int part) { return pairsOfCodes<8>(quads, part); }
  static HWY_INLINE Words right(Words quads, int part) { return left(quads, part); }
#if HWY_TARGET == HWY_NEON
  // The product of two bytes fits its own lane.
  static HWY_INLINE Words add(Words sum, Words left, Words right) {
    const hn::Repartition<int16_t, WordLanes> pairs;
    auto total = bitsAs<int32_t>(sum);
    total.raw = vpadalq_s16(total.raw, hn::Mul(hn::BitCast(pairs, left), hn::BitCast(pairs, right)).raw);
    return bitsAs<uint32_t>(total);
  }
#endif
};
#endif

// Highway 1.0.3 has no dot product of bytes, and later ones tie it to targets for which every kernel would be compiled
// again. So the instructions are written out, and hasByteDots() guards them.
#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2
// The instruction takes one side as unsigned.
struct ByteDots : WholeWords {
  static constexpr uint32_t kExcess = 128;

  static HWY_INLINE Words right(Words quads, int /*part*/) { return hn::Xor(quads, hn::Set(WordLanes(), 0x80808080)); }
  static HWY_INLINE Words first(const uint32_t* left) { return hn::Set(WordLanes(), left[-1]); }
  static HWY_INLINE Words add(Words sum, Words left, Words right) {
    auto total = sum.raw;
#if HWY_TARGET == HWY_AVX3
    asm("vpdpbusd %2, %1, %0" : "+v"(total) : "v"(right.raw), "v"(left.raw));
#else
    asm("%{vex%} vpdpbusd %2, %1, %0" : "+x"(total) : "x"(right.raw), "x"(left.raw));
#endif
    return Words{total};
  }
};

struct PairDots : PortablePairDots {
  static HWY_INLINE Words add(Words sum, Words left, Words right) {
    auto total = sum.raw;
#if HWY_TARGET == HWY_AVX3
    asm("vpdpwssd %2, %1, %0" : "+v"(total) : "v"(right.raw), "v"(left.raw));
#else
    asm("%{vex%} vpdpwssd %2, %1, %0" : "+x"(total) : "x"(right.raw), "x"(left.raw));
#endif
    return Words{total};
  }
};
#elif HWY_TARGET == HWY_NEON
using PairDots = PortablePairDots;

struct ByteDots : WholeWords {
  static HWY_INLINE Words add(Words sum, Words left, Words right) {
    auto total = sum.raw;
    asm(".arch armv8.2-a+crypto+dotprod\nsdot %0.4s, %1.16b, %2.16b" : "+w"(total) : "w"(right.raw), "w"(left.raw));
    return Words{total};
  }
};
#else
using ByteDots = PortableDots;
using PairDots = PortablePairDots;
#endif

// Calls visit with the arithmetic for bytes.
template <class Visit>
HWY_INLINE void withDots(const Visit& visit) {
  static const bool kHasByteDots = hasByteDots();
  if (kHasByteDots) return visit(ByteDots());
  visit(PortableDots());
}

// The same for pairs.
template <class Visit>
HWY_INLINE void withPairDots(const Visit& visit) {
  static const bool kHasByteDots = hasByteDots();
  if (kHasByteDots) return visit(PairDots());
  visit(PortablePairDots());
}

// Calls visit with a number of the signed integer type that is as wide as `dtype`.
template <class Visit>
HWY_INLINE void withSigned(DType dtype, const Visit& visit) {
  if (sizeOf(dtype) == 1) return visit(int8_t{});
  if (sizeOf(dtype) == 2) return visit(int16_t{});
  visit(int32_t{});
}

// Calls step(tag, column) along a row of `matrix`: on whole vectors if it is consecutive, and on single lanes.
template <class Step>
HWY_INLINE void alongRow(const Matrix& matrix, int64_t columns, const Step& step) {
  if (matrix.columnStride == 1) return forLanes(columns, step);
  for (int64_t column = 0; column < columns; ++column) step(OneFloat(), column);
}

// The first row of a matrix of integers, extended by their signs.
HWY_INLINE void loadIntegers(const Matrix from, int64_t columns, uint32_t* to) {
  withSigned(from.dtype, [&](auto number) HWY_ATTR {
    using T = decltype(number);
    alongRow(from, columns, [&](auto d, int64_t column) HWY_ATTR {
      const T* source = reinterpret_cast<const T*>(from.data) + column * from.columnStride;
      const auto loaded = resized<uint32_t>(hn::LoadU(hn::Rebind<T, decltype(d)>(), source));
      hn::StoreU(loaded, hn::RebindToUnsigned<decltype(d)>(), to + column);
    });
  });
}

// Rows of consecutive bytes.
using ByteRows = RowsOf<const std::byte>;

// The first kRows rows and kColumns columns of a matrix of bytes: where they lie, or a copy that zeros fill up.
template <int64_t kRows, int64_t kColumns>
class Patch {
 public:
  HWY_INLINE Patch(const Matrix& whole, int64_t row, int64_t column, int64_t rows, int64_t columns)
      : rows_{whole.data, whole.rowStride} {
    if (whole.columnStride == 1 && row + kRows <= rows && column + kColumns <= columns) {
      rows_ = rows_.from(row, column);
    } else {
      fill(whole, row, column, std::min(rows - row, kRows), std::min(columns - column, kColumns));
      rows_ = {copy_, kColumns};
    }
  }
  Patch(const Patch&) = delete;
  Patch& operator=(const Patch&) = delete;

  ByteRows rows() const { return rows_; }

 private:
  HWY_NOINLINE void fill(const Matrix& whole, int64_t row, int64_t column, int64_t rows, int64_t columns) {
    std::memset(copy_, 0, sizeof copy_);
    for (int64_t i = 0; i < rows && columns > 0; ++i) {
      const std::byte* source = whole.from(row + i, column).data;
      std::byte* target = copy_ + i * kColumns;
      if (whole.columnStride == 1) {
        std::memcpy(target, source, static_cast<size_t>(columns));
      } else {
        for (int64_t j = 0; j < columns; ++j) target[j] = source[j * whole.columnStride];
      }
    }
  }

  ByteRows rows_;
  alignas(kCacheLine) std::byte copy_[kRows * kColumns];
};

// From four rows, the quads of kVectorBytes columns in order.
HWY_INLINE void quadsAcross(ByteRows rows, Words (&quads)[4]) {
  const WordLanes d;
#if HWY_TARGET == HWY_SCALAR
  FOOTHILL_UNROLLED for (int column = 0; column < 4; ++column) {
    uint32_t quad = 0;
    FOOTHILL_UNROLLED for (int row = 0; row < 4; ++row) quad |= std::to_integer<uint32_t>(rows[row][column]) << 8 * row;
    quads[column] = hn::Set(d, quad);
  }
#else
  const hn::Repartition<uint8_t, WordLanes> bytes;
  const hn::Repartition<uint16_t, WordLanes> pairs;
  hn::Vec<decltype(bytes)> v[4];
  FOOTHILL_UNROLLED for (int row = 0; row < 4; ++row) {
    Words loaded = loadQuads(rows[row]);
    // Interleaving stays within 128-bit blocks, so each block first gets the columns that it will end up with.
    if constexpr (kLanes > 4) {
      static constexpr uint32_t kOrders[2][16] = {{0, 2, 4, 6, 1, 3, 5, 7},
                                                  {0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15}};
      loaded = hn::TableLookupLanes(loaded, hn::SetTableIndices(d, kOrders[kLanes / 16]));
    }
    v[row] = hn::BitCast(bytes, loaded);
  }
  const auto low01 = hn::BitCast(pairs, hn::InterleaveLower(bytes, v[0], v[1]));
  const auto low23 = hn::BitCast(pairs, hn::InterleaveLower(bytes, v[2], v[3]));
  const auto high01 = hn::BitCast(pairs, hn::InterleaveUpper(bytes, v[0], v[1]));
  const auto high23 = hn::BitCast(pairs, hn::InterleaveUpper(bytes, v[2], v[3]));
  quads[0] = hn::BitCast(d, hn::InterleaveLower(pairs, low01, low23));
  quads[1] = hn::BitCast(d, hn::InterleaveUpper(pairs, low01, low23));
  quads[2] = hn::BitCast(d, hn::InterleaveLower(pairs, high01, high23));
  quads[3] = hn::BitCast(d, hn::InterleaveUpper(pairs, high01, high23));
#endif
}

#if HWY_TARGET != HWY_SCALAR
// Sixteen bytes from every fourth row, one row to each 128-bit block.
template <class D>
HWY_INLINE hn::Vec<D> everyFourthRow(D d, ByteRows rows) {
  if constexpr (hn::MaxLanes(D()) == 4) {
    return hn::LoadU(d, reinterpret_cast<const uint32_t*>(rows.data));
  } else {
    const hn::Half<D> half;
    return hn::Combine(d, everyFourthRow(half, rows.from(hn::MaxLanes(half), 0)), everyFourthRow(half, rows));
  }
}
#endif

// From kLanes columns that each lie along the depth, their first four quads.
HWY_INLINE void quadsDown(ByteRows columns, Words (&quads)[4]) {
#if HWY_TARGET == HWY_SCALAR
  FOOTHILL_UNROLLED for (int64_t i = 0; i < 4; ++i) quads[i] = loadQuads(columns.data + 4 * i);
#else
  FOOTHILL_UNROLLED for (int i = 0; i < 4; ++i) quads[i] = everyFourthRow(WordLanes(), columns.from(i, 0));
  transposeSquares(quads);
#endif
}

}  // namespace words
}  // namespace foothill::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
