// Dot products of a row in fixed point with I8 or I4 codes. Shifts turn each word of codes into pairs, and the row is
// arranged to match, so no code ever crosses lanes.
#include <span>

#include "kernels/cpu/matmul/fixed_point.h"
#include "kernels/cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/matmul/fixed_dots.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/matmul/words-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::kernels::cpu::HWY_NAMESPACE {
namespace {

using namespace words;

// Neighbouring columns are read side by side, so that their codes are one stream.
constexpr int kTogether = 4;
// So many columns have their scales widened, and their lanes summed, at once.
constexpr int64_t kColumnsAtOnce = 32;

HWY_INLINE void prefetchLines(const std::byte* begin, int64_t bytes) {
  for (int64_t offset = 0; offset < bytes; offset += kCacheLine) prefetchLine(begin + offset);
}

// sums[i] += the lanes of vector i, for a multiple of four.
HWY_INLINE void addLanesOfEach(const float* vectors, int64_t count, float* sums) {
#if HWY_TARGET == HWY_SCALAR
  for (int64_t i = 0; i < count; ++i) sums[i] += vectors[i];
#else
  const hn::FixedTag<float, 4> four;
  for (int64_t first = 0; first < count; first += 4) {
    Vector v[4];
    FOOTHILL_UNROLLED for (int i = 0; i < 4; ++i) v[i] = hn::Load(Floats(), vectors + (first + i) * kLanes);
    hn::StoreU(hn::Add(sumsOfLanes(v), hn::LoadU(four, sums + first)), four, sums + first);
  }
#endif
}

// With kInBytes, the row is split into its high and low bytes, so that 4-bit codes need only become bytes.
template <int kBits, class Dots, bool kInBytes = false>
struct FixedDots {
  static constexpr int kParts = 16 / kBits;
  static constexpr int64_t kPieceWords = kParts * kLanes;
  static constexpr int64_t kRunsOfPiece = std::max<int64_t>(1, kPieceWords / kRunWords);
  static constexpr int64_t kPiecesOfRun = std::max<int64_t>(1, kRunWords / kPieceWords);
  static constexpr int64_t kLanesOfRun = kLanes / kRunsOfPiece;

  // What meets one vector of each column's codes. Lanes with a step of 0 are not in use.
  struct alignas(DotLine) Piece {
    uint32_t words[kParts][kLanes];
    float steps[kLanes];
    float excess[kLanes];    // with kInBytes, takes off what comes of raising each code by 8
    int32_t groups[kLanes];  // counted from firstGroup
    int64_t firstGroup;
    int64_t offset;  // of the codes, in bytes
    int64_t ahead;
  };
  static constexpr size_t kLinesOfPiece = sizeof(Piece) / sizeof(DotLine);

  static int64_t bytesOf(int64_t codes) { return codes * kBits / 8; }

  static HWY_INLINE void place(const uint32_t* words, float step, int64_t firstLane, Piece& to) {
    FOOTHILL_UNROLLED for (int64_t lane = 0; lane < kLanesOfRun; ++lane) {
      FOOTHILL_UNROLLED for (int part = 0; part < kParts; ++part) {
        to.words[part][firstLane + lane] = words[lane * kParts + part];
      }
      to.steps[firstLane + lane] = step;
    }
  }

  static HWY_INLINE void splitIntoBytes([[maybe_unused]] Piece& piece) {
    if constexpr (kInBytes) {
      const WordLanes d;
      const Words lowBytes = hn::Set(d, 0x00FF00FF);
      Words sum = hn::Zero(d), low[kParts], high[kParts];
      FOOTHILL_UNROLLED for (int part = 0; part < kParts; ++part) {
        const Words pairs = hn::Load(d, piece.words[part]);
        sum = PortablePairDots::add(sum, pairs, hn::Set(d, 0xFFF8FFF8));
        low[part] = hn::And(pairs, lowBytes);
        // A low byte that counts as negative borrows from the high one.
        const Words borrowed = hn::And(hn::ShiftRight<7>(pairs), hn::Set(d, 0x00010001));
        high[part] = hn::And(hn::Add(hn::And(hn::ShiftRight<8>(pairs), lowBytes), borrowed), lowBytes);
      }
      FOOTHILL_UNROLLED for (int nibble = 0; nibble < 2; ++nibble) {
        hn::Store(hn::Or(high[nibble], hn::ShiftLeft<8>(high[nibble + 2])), d, piece.words[nibble]);
        hn::Store(hn::Or(low[nibble], hn::ShiftLeft<8>(low[nibble + 2])), d, piece.words[nibble + 2]);
      }
      hn::Store(hn::Mul(asFloats(sum), hn::Load(Floats(), piece.steps)), Floats(), piece.excess);
    }
  }

  // Short columns without gaps are prefetched in the order of memory, and others each for itself.
  static bool prefetchesInOrder(const Weights& w, int64_t depth, const DotRow& x) {
    return w.codes.columnStride == depth && kTogether * bytesOf(depth) <= x.aheadBytes;
  }

  static void arrange(const FixedRows& x, const Weights& w, int64_t depth, DotRow& to) {
    const std::vector<Remainder>& remainders = *x.remainders;
    const int64_t runs = runsOf(depth);
    const int64_t ofRow = (bytesOf(depth) + kVectorBytes - 1) / kVectorBytes;
    to.lines.resize((ofRow + remainders.size() * kPiecesOfRun) * kLinesOfPiece);
    auto* const pieces = reinterpret_cast<Piece*>(to.lines.data());
    const Stream stream(bytesOf(depth), kTogether * bytesOf(w.codes.columnStride), to.aheadBytes / kTogether);
    const bool inOrder = prefetchesInOrder(w, depth, to);
    int64_t count = 0;
    int64_t group = 0;
    auto remainder = remainders.begin();
    for (int64_t index = 0; index < ofRow; ++index) {
      const int64_t firstRun = index * kPieceWords / kRunWords;
      const int64_t firstWord = index * kPieceWords % kRunWords;
      Piece* const first = pieces + count;
      first->offset = index * kVectorBytes;
      first->ahead =
          inOrder ? kTogether * first->offset + to.aheadBytes + 2 * bytesOf(depth) : stream.aheadOf(first->offset);
      int64_t used = 1;
      auto next = remainder;
      for (int64_t run = firstRun; run < std::min(runs, firstRun + kRunsOfPiece); ++run) {
        const int64_t lane = (run - firstRun) * kLanesOfRun;
        if (run * kRun >= (group + 1) * w.group) ++group;
        if (run == firstRun) first->firstGroup = group;
        std::fill_n(first->groups + lane, kLanesOfRun, group - first->firstGroup);
        place(x.words.data + run * kRunWords + firstWord, x.steps.data[run], lane, *first);
        for (int64_t level = 1; next != remainders.end() && next->run == run; ++next) {
          place(next->words + firstWord, next->step, lane, first[level]);
          used = std::max(used, ++level);
        }
      }
      if ((index + 1) % kPiecesOfRun == 0) remainder = next;
      for (Piece* finer = first + 1; finer < first + used; ++finer) {
        std::memcpy(finer->groups, first->groups, sizeof(Piece) - offsetof(Piece, groups));
      }
      count += used;
    }
    for (int64_t index = 0; index < count; ++index) splitIntoBytes(pieces[index]);
    to.lines.resize(count * kLinesOfPiece);
  }

  static HWY_INLINE Vector scalesOf(const Piece& piece, const float* scales) {
    const Floats d;
    if constexpr (kRunsOfPiece == 1) {
      return hn::Set(d, scales[piece.firstGroup]);
    } else {
      const auto groups = hn::IndicesFromVec(d, hn::Load(hn::RebindToSigned<Floats>(), piece.groups));
      return hn::TableLookupLanes(hn::LoadDup128(d, scales + piece.firstGroup), groups);
    }
  }

  // The columns take turns, so that no instruction waits for the one before it.
  static HWY_INLINE void addPiece(const Piece& piece, const Words (&codes)[kTogether], FloatRows scales,
                                  Vector (&dots)[kTogether]) {
    const WordLanes d;
    Words sums[kTogether];
    FOOTHILL_UNROLLED for (int part = 0; part < kParts; ++part) {
      const Words left = hn::Load(d, piece.words[part]);
      FOOTHILL_UNROLLED for (int i = 0; i < kTogether; ++i) {
        if constexpr (kInBytes) {
          const Words nibbles = part % 2 == 0 ? codes[i] : hn::ShiftRight<4>(codes[i]);
          const Words right = hn::And(hn::Xor(nibbles, hn::Set(d, 0x08080808)), hn::Set(d, 0x0F0F0F0F));
          sums[i] = Dots::add(part == 0 ? hn::Zero(d) : part == 2 ? hn::ShiftLeft<8>(sums[i]) : sums[i], left, right);
        } else {
          const Words right = pairsOfCodes<kBits>(codes[i], part);
          sums[i] = part == 0 ? Dots::multiply(left, right) : Dots::add(sums[i], left, right);
        }
      }
    }
    const Vector steps = hn::Load(Floats(), piece.steps);
    FOOTHILL_UNROLLED for (int i = 0; i < kTogether; ++i) {
      const Vector sum = kInBytes ? hn::MulAdd(asFloats(sums[i]), steps, hn::Load(Floats(), piece.excess))
                                  : hn::Mul(asFloats(sums[i]), steps);
      dots[i] = hn::MulAdd(sum, scalesOf(piece, scales[i]), dots[i]);
    }
  }

  // load(column, offset) gives a vector of codes.
  template <class Load>
  static HWY_INLINE void multiplyTogether(std::span<const Piece> x, ByteRows codes, FloatRows scales, float* vectors,
                                          int64_t prefetchStep, const Load& load) {
    Vector dots[kTogether];
    FOOTHILL_UNROLLED for (int i = 0; i < kTogether; ++i) dots[i] = hn::Zero(Floats());
    for (const Piece& piece : x) {
      Words loaded[kTogether];
      FOOTHILL_UNROLLED for (int i = 0; i < kTogether; ++i) {
        __builtin_prefetch(codes.data + i * prefetchStep + piece.ahead);
        loaded[i] = load(i, piece.offset);
      }
      addPiece(piece, loaded, scales, dots);
    }
    FOOTHILL_UNROLLED for (int i = 0; i < kTogether; ++i) hn::Store(dots[i], Floats(), vectors + i * kLanes);
  }

  static HWY_NOINLINE void add(const DotRow& row, const Weights& w, const WeightBlock& block, float* sums) {
    const std::span x(reinterpret_cast<const Piece*>(row.lines.data()), row.lines.size() / kLinesOfPiece);
    const ByteRows all{w.codes.from(0, block.column).data, bytesOf(w.codes.columnStride)};
    const int64_t length = bytesOf(block.depth);
    const int64_t groups = (block.depth - 1) / w.group + 1;
    const int64_t atOnce = std::min(kColumnsAtOnce, kMaxDotGroups / groups * kTogether);
    const Matrix stored = w.scale.from(0, block.column).transposed();
    const ByteRows storedRows{stored.data, stored.rowStride * sizeOf(stored.dtype)};
    // What lies past a column's end meets zeros, but near the last column it may not be there to read.
    const int64_t overrun = -length & (kVectorBytes - 1);
    const int64_t safe = overrun == 0     ? block.columns
                         : all.stride > 0 ? block.columns - 1 - (overrun - 1) / all.stride
                                          : 0;
    HWY_ALIGN float scaleValues[kTogether * kMaxDotGroups + kLanes];
    HWY_ALIGN float vectors[kColumnsAtOnce * kLanes];
    const FloatRows scales{scaleValues, groups};
    const bool inOrder = prefetchesInOrder(w, block.depth, row);
    const int64_t prefetchStep = inOrder ? kVectorBytes : all.stride;
    const int64_t scaleBytes = std::min(storedRows.stride, groups * sizeOf(stored.dtype));
    prefetchLines(stored.data, 2 * atOnce * scaleBytes);
    if (inOrder) prefetchLines(all.data, row.aheadBytes + 2 * length);
    for (int64_t first = 0; first < block.columns; first += atOnce) {
      const int64_t count = std::min(atOnce, block.columns - first);
      widenMatrix(stored.from(first, 0), count, groups, scales);
      std::fill(scales[count], scales[count + (-count & (kTogether - 1))], 0.0F);
      for (int64_t place = 0; place < count; place += kTogether) {
        const int64_t column = first + place;
        const ByteRows codes = all.from(column, 0);
        prefetchLines(storedRows[column + 2 * atOnce], kTogether * scaleBytes);
        const auto multiply = [&](const auto& load) HWY_ATTR {
          multiplyTogether(x, codes, scales.from(place, 0), vectors + place * kLanes, prefetchStep, load);
        };
        if (column + kTogether <= safe) {
          multiply([&](int i, int64_t offset) HWY_ATTR { return loadQuads(codes[i] + offset); });
          continue;
        }
        multiply([&](int i, int64_t offset) HWY_ATTR {
          if (place + i >= count) return hn::Zero(WordLanes());
          if (column + i < safe || offset + kVectorBytes <= length) return loadQuads(codes[i] + offset);
          return loadQuads(PaddedBytes(codes[i] + offset, length - offset).bytes);
        });
      }
      addLanesOfEach(vectors, count, sums + first);
    }
  }
};

template <class Visit>
HWY_INLINE void withFixedDots(DType codes, const Visit& visit) {
  if constexpr (!std::is_same_v<ByteDots, PortableDots>) {
    static const bool kHasByteDots = hasByteDots();
    if (kHasByteDots)
      return codes == DType::kI8 ? visit(FixedDots<8, PairDots>()) : visit(FixedDots<4, ByteDots, true>());
  }
  codes == DType::kI8 ? visit(FixedDots<8, PortablePairDots>()) : visit(FixedDots<4, PortablePairDots>());
}

void arrangeRow(const FixedRows& x, const Weights& w, int64_t depth, DotRow& to) {
  withFixedDots(w.codes.dtype, [&](auto dots) HWY_ATTR { decltype(dots)::arrange(x, w, depth, to); });
}

void addDotsOfCodes(const DotRow& x, const Weights& w, const WeightBlock& block, float* sums) {
  withFixedDots(w.codes.dtype, [&](auto dots) HWY_ATTR { decltype(dots)::add(x, w, block, sums); });
}

}  // namespace
}  // namespace foothill::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::kernels::cpu {

void arrangeForDots(const FixedRows& x, const Weights& weights, int64_t depth, DotRow& to) {
  FOOTHILL_DISPATCH(arrangeRow)(x, weights, depth, to);
}

void addFixedDots(const DotRow& x, const Weights& weights, const WeightBlock& block, float* sums) {
  FOOTHILL_DISPATCH(addDotsOfCodes)(x, weights, block, sums);
}

}  // namespace foothill::kernels::cpu
#endif
