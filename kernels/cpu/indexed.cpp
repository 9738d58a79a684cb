#include "kernels/cpu/indexed.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <type_traits>

#include "base/error.h"
#include "kernels/cpu/row.h"

namespace foothill::kernels::cpu {
namespace {

template <class T>
T loaded(const std::byte* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <class T>
void store(std::byte* to, T value) {
  std::memcpy(to, &value, sizeof value);
}

template <class Part>
struct ComplexOf {
  Part real;
  Part imaginary;
  friend ComplexOf operator+(ComplexOf a, ComplexOf b) { return {a.real + b.real, a.imaginary + b.imaginary}; }
  friend ComplexOf operator*(ComplexOf a, ComplexOf b) {
    return {a.real * b.real - a.imaginary * b.imaginary, a.real * b.imaginary + a.imaginary * b.real};
  }
};

struct BoolByte {
  uint8_t byte;
  friend BoolByte operator+(BoolByte a, BoolByte b) { return {a.byte != 0 || b.byte != 0}; }
  friend BoolByte operator*(BoolByte a, BoolByte b) { return {a.byte != 0 && b.byte != 0}; }
};

template <size_t kBytes>
struct Fetch {
  static constexpr int64_t kSize = kBytes;
  static void meet(std::byte* element, std::byte* value) { std::memcpy(value, element, kSize); }
};

template <size_t kBytes>
struct Replace {
  static constexpr int64_t kSize = kBytes;
  static void meet(std::byte* element, std::byte* value) { std::memcpy(element, value, kSize); }
};

template <class T, FoothillReduce kReduce>
struct Reduce {
  static constexpr int64_t kSize = sizeof(T);
  // Integers wrap.
  using Wide = std::conditional_t<std::is_integral_v<T>, uint64_t, T>;

  static void meet(std::byte* element, std::byte* value) {
    const T t = loaded<T>(element);
    const T u = loaded<T>(value);
    if constexpr (kReduce == FOOTHILL_REDUCE_ADD)
      store(element, static_cast<T>(static_cast<Wide>(t) + static_cast<Wide>(u)));
    if constexpr (kReduce == FOOTHILL_REDUCE_MUL)
      store(element, static_cast<T>(static_cast<Wide>(t) * static_cast<Wide>(u)));
  }
};

template <class T, FoothillReduce kReduce>
struct Extreme {
  static constexpr int64_t kSize = sizeof(T);

  // In a vector, since of a plain selection the compiler makes a branch, which the data decide at random.
  static void meet(std::byte* element, std::byte* value) {
    using Lanes [[gnu::vector_size(16)]] = T;
    const Lanes t = {loaded<T>(element)};
    const Lanes u = {loaded<T>(value)};
    const Lanes best =
        kReduce == FOOTHILL_REDUCE_MAX || kReduce == FOOTHILL_REDUCE_MAX_OR_NAN ? (t > u ? t : u) : (t < u ? t : u);
    constexpr bool kKeepsNaN = kReduce == FOOTHILL_REDUCE_MAX_OR_NAN || kReduce == FOOTHILL_REDUCE_MIN_OR_NAN;
    store<T>(element, kKeepsNaN && std::isnan(t[0]) ? t[0] : best[0]);
  }
};

// These are worth more code.
template <class Meeting>
constexpr bool kIsCommon = (Meeting::kSize >= 2 && Meeting::kSize <= 8) &&
                           (std::is_same_v<Meeting, Fetch<Meeting::kSize>> ||
                            std::is_same_v<Meeting, Replace<Meeting::kSize>> ||
                            std::is_same_v<Meeting, Reduce<float, FOOTHILL_REDUCE_ADD>> ||
                            std::is_same_v<Meeting, Reduce<int64_t, FOOTHILL_REDUCE_ADD>>);

// While one line of the table is visited at random, the next is fetched in order: this many bytes for each index.
int64_t nextLineStep(const IndexedLoops& loops) {
  constexpr int64_t kLongestLine = 256 << 10;
  if (loops.table.columnStep != 0 || loops.table.rowStep == 0 || loops.indexedStep > kCacheLine) return 0;
  const int64_t lineBytes = loops.extent * loops.indexedStep;
  return lineBytes <= std::min(kLongestLine, loops.columns * kCacheLine)
             ? (lineBytes + loops.columns - 1) / loops.columns
             : 0;
}

// What is known of the steps. As constants they save many instructions.
enum class Steps : uint8_t {
  kAny,
  kConsecutive,   // the indices and the values
  kIntoLine,      // and each row has one consecutive line of the table
  kSameIntoLine,  // the same, with one value for a row
};

template <class Meeting, class Index, Steps kSteps>
void visitRows(const IndexedLoops loops) {
  constexpr int64_t kGroup = 8;
  constexpr bool kConsecutive = kSteps != Steps::kAny, kLine = kSteps >= Steps::kIntoLine;
  const int64_t indexStep = kConsecutive ? sizeof(Index) : loops.index.columnStep;
  const int64_t valueStep = kSteps == Steps::kSameIntoLine ? 0
                            : kConsecutive                 ? Meeting::kSize
                                                           : loops.values.columnStep;
  const int64_t tableStep = kLine ? 0 : loops.table.columnStep,
                indexedStep = kLine ? Meeting::kSize : loops.indexedStep;
  const int64_t aheadStep = nextLineStep(loops);
  const int64_t columnsAhead = aheadStep > 0 ? kIndicesAhead : 0;
  for (int64_t row = 0; row < loops.rows; ++row) {
    prefetchLaterRow(loops.index, row, loops.rows, loops.columns);
    prefetchLaterRow(loops.values, row, loops.rows, loops.columns);
    std::byte* const table = loops.table.from(row, 0).data;
    const std::byte* const index = loops.index.from(row, 0).data;
    std::byte* const values = loops.values.from(row, 0).data;
    const auto indexAt = [&](int64_t column) { return loaded<Index>(index + column * indexStep); };
    const auto meetAt = [&](int64_t column, int64_t picked) {
      Meeting::meet(table + (column * tableStep + picked * indexedStep), values + column * valueStep);
    };
    int64_t column = 0;
    for (int64_t fetched = 0; kConsecutive && column + kGroup <= loops.columns; column += kGroup) {
      const int64_t due = row + 1 < loops.rows ? (column + kGroup) * aheadStep : 0;
      for (; fetched < due; fetched += kCacheLine) prefetchLine(table + loops.table.rowStep + fetched);
      // Among the misses in the table, the hardware loses track of these two.
      prefetchLine(index + (column + columnsAhead) * indexStep);
      prefetchLine(values + (column + columnsAhead) * valueStep);
      // Negative indices are rare, and leave the rest of their row to the loop below.
      Index signs = 0;
#pragma GCC unroll 8
      for (int64_t member = 0; member < kGroup; ++member) signs |= indexAt(column + member);
      if (signs < 0) break;
#pragma GCC unroll 8
      for (int64_t member = 0; member < kGroup; ++member) meetAt(column + member, indexAt(column + member));
    }
    for (; column < loops.columns; ++column) meetAt(column, wrapped(indexAt(column), loops.extent));
  }
}

template <class Meeting, class Index>
void visit(const IndexedLoops& loops) {
  if (loops.index.columnStep != sizeof(Index)) return visitRows<Meeting, Index, Steps::kAny>(loops);
  if constexpr (kIsCommon<Meeting>) {
    if (loops.table.columnStep == 0 && loops.indexedStep == Meeting::kSize) {
      if (loops.values.columnStep == Meeting::kSize) return visitRows<Meeting, Index, Steps::kIntoLine>(loops);
      if (loops.values.columnStep == 0) return visitRows<Meeting, Index, Steps::kSameIntoLine>(loops);
    }
  }
  (loops.values.columnStep == Meeting::kSize ? visitRows<Meeting, Index, Steps::kConsecutive>
                                             : visitRows<Meeting, Index, Steps::kAny>)(loops);
}

// Where the indices of a long row range over more than the cache holds, each piece's elements are fetched while the
// piece before it is visited.
template <class Index>
[[gnu::noinline]] void visitLookingAhead(IndexedKernel visitPiece, const IndexedLoops& loops) {
  constexpr int64_t kPiece = 64;
  constexpr int64_t kCachedBytes = 4 << 20;
  if (loops.columns < 4 * kPiece || std::abs(loops.extent * loops.indexedStep) <= kCachedBytes)
    return visitPiece(loops);
  for (int64_t row = 0; row < loops.rows; ++row) {
    for (int64_t first = 0; first < loops.columns; first += kPiece) {
      for (int64_t column = first + kPiece; column < std::min(first + 2 * kPiece, loops.columns); ++column) {
        const int64_t picked = wrapped(loaded<Index>(loops.index.from(row, column).data), loops.extent);
        prefetchToSecondLevel(loops.table.from(row, column).data + picked * loops.indexedStep);
      }
      visitPiece({loops.table.from(row, first), loops.index.from(row, first), loops.values.from(row, first), 1,
                  std::min(kPiece, loops.columns - first), loops.extent, loops.indexedStep});
    }
  }
}

template <class Meeting>
IndexedKernel visitor(DType indexType) {
  if (indexType == DType::kI32)
    return [](const IndexedLoops& loops) { visitLookingAhead<int32_t>(visit<Meeting, int32_t>, loops); };
  return [](const IndexedLoops& loops) { visitLookingAhead<int64_t>(visit<Meeting, int64_t>, loops); };
}

template <template <size_t> class Meeting>
IndexedKernel visitorBySize(int size, DType indexType) {
  switch (size) {
    case 1:
      return visitor<Meeting<1>>(indexType);
    case 2:
      return visitor<Meeting<2>>(indexType);
    case 4:
      return visitor<Meeting<4>>(indexType);
    case 8:
      return visitor<Meeting<8>>(indexType);
    default:
      return visitor<Meeting<16>>(indexType);
  }
}

// Calls use(T()) with the C++ type of an ordered dtype.
template <class Use>
auto withRealType(DType dtype, Use use) {
  switch (dtype) {
    case DType::kU8:
      return use(uint8_t{});
    case DType::kI8:
      return use(int8_t{});
    case DType::kI16:
      return use(int16_t{});
    case DType::kI32:
      return use(int32_t{});
    case DType::kI64:
      return use(int64_t{});
    case DType::kF32:
      return use(float{});
    case DType::kF64:
      return use(double{});
    default:
      fail(FOOTHILL_FAILED, "no scatter kernel combines {}", dtype);
  }
}

template <class T>
IndexedKernel arithmeticVisitor(FoothillReduce reduce, DType indexType) {
  return reduce == FOOTHILL_REDUCE_MUL ? visitor<Reduce<T, FOOTHILL_REDUCE_MUL>>(indexType)
                                       : visitor<Reduce<T, FOOTHILL_REDUCE_ADD>>(indexType);
}

}  // namespace

IndexedKernel gatherKernel(int size, DType indexType) { return visitorBySize<Fetch>(size, indexType); }

IndexedKernel scatterKernel(FoothillReduce reduce, DType dtype, DType indexType) {
  if (reduce == FOOTHILL_REDUCE_REPLACE) return visitorBySize<Replace>(sizeOf(dtype), indexType);
  if (dtype == DType::kBool) return arithmeticVisitor<BoolByte>(reduce, indexType);
  if (dtype == DType::kC64) return arithmeticVisitor<ComplexOf<float>>(reduce, indexType);
  if (dtype == DType::kC128) return arithmeticVisitor<ComplexOf<double>>(reduce, indexType);
  return withRealType(dtype, [&]<class T>(T /*zero*/) {
    if (reduce == FOOTHILL_REDUCE_MAX) return visitor<Extreme<T, FOOTHILL_REDUCE_MAX>>(indexType);
    if (reduce == FOOTHILL_REDUCE_MIN) return visitor<Extreme<T, FOOTHILL_REDUCE_MIN>>(indexType);
    if constexpr (std::is_floating_point_v<T>) {
      if (reduce == FOOTHILL_REDUCE_MAX_OR_NAN) return visitor<Extreme<T, FOOTHILL_REDUCE_MAX_OR_NAN>>(indexType);
      if (reduce == FOOTHILL_REDUCE_MIN_OR_NAN) return visitor<Extreme<T, FOOTHILL_REDUCE_MIN_OR_NAN>>(indexType);
    }
    return arithmeticVisitor<T>(reduce, indexType);
  });
}

void divideByCounts(std::byte* sums, DType dtype, const int64_t* counts, int64_t count) {
  withRealType(dtype, [&]<class T>(T /*zero*/) {
    for (int64_t element = 0; element < count; ++element) {
      std::byte* const place = sums + element * int64_t{sizeof(T)};
      const T sum = loaded<T>(place);
      if constexpr (std::is_integral_v<T>) {
        store(place, static_cast<T>(sum / counts[element] - (sum % counts[element] < 0 ? 1 : 0)));
      } else {
        store(place, sum / static_cast<T>(counts[element]));
      }
    }
  });
}

}  // namespace foothill::kernels::cpu
