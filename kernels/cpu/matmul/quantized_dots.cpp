// Dot products with I8 or I4 codes. Each 32-bit lane holds four or eight codes, which one instruction each moves to the
// top of the lane, and x is reordered to match. So no code ever crosses lanes, and all arithmetic is in F32.
#include "kernels/cpu/matmul/few_rows.h"
#include "kernels/cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/matmul/quantized_dots.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/matmul/elements-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::kernels::cpu::HWY_NAMESPACE {
namespace {

using namespace elements;
using Words = hn::RebindToUnsigned<Floats>;

// Groups are made of runs of this many codes.
constexpr int64_t kRun = 32;
// How many scales of each quarter are widened at once. The extra line keeps the quarters in different cache sets.
constexpr int64_t kScalesOfQuarter = 8 * kMaxFewRowsDepth / kRun + Singles::kPerLine;

// The signed byte number `byte` of each lane, times 2^24.
HWY_INLINE Vector byteAtTop(hn::Vec<Words> words, int byte) {
  auto top = byte == 0 ? hn::ShiftLeft<24>(words) : hn::And(words, hn::Set(Words(), 0xFF000000));
  if (byte == 1 || byte == 2) {
#if HWY_TARGET == HWY_SCALAR
    top = hn::ShiftLeft<24>(hn::ShiftRightSame(words, 8 * byte));
#else
    alignas(16) static constexpr uint32_t kShuffles[2][4] = {{0x01808080, 0x05808080, 0x09808080, 0x0D808080},
                                                             {0x02808080, 0x06808080, 0x0A808080, 0x0E808080}};
    top = hn::TableLookupBytesOr0(words, hn::LoadDup128(Words(), kShuffles[byte - 1]));
#endif
  }
  return hn::ConvertTo(Floats(), bitsAs<int32_t>(top));
}

// The scales of kRuns runs, each over its share of the lanes.
template <int kRuns>
HWY_INLINE Vector spreadScales(const float* scales) {
  const Floats d;
  Vector spread = hn::Set(d, scales[kRuns - 1]);
  FOOTHILL_UNROLLED for (int run = kRuns - 1; run > 0; --run) {
    spread = hn::IfThenElse(hn::FirstN(d, run * kLanes / kRuns), hn::Set(d, scales[run - 1]), spread);
  }
  return spread;
}

template <int kPerByte>
struct QuantizedDots {
  static constexpr int64_t kPerLane = int64_t{4} * kPerByte;
  static constexpr int64_t kStep = kPerLane * kLanes;
  static constexpr int kRunsPerStep = std::max<int>(1, kStep / kRun);

  // Each step's elements, ordered by their place in a lane, and divided by the factor that their codes will carry.
  static void reorder(const float* x, int64_t depth, float* to) {
    for (int64_t k = 0; k < depth; k += kStep) {
      float padded[kStep];
      const int64_t count = std::min(kStep, depth - k);
      if (count < kStep) std::fill(padded + count, padded + kStep, 0.0F);
      forLanes(count, [&](auto d, int64_t i) HWY_ATTR {
        hn::StoreU(hn::Mul(hn::LoadU(d, x + k + i), hn::Set(d, kPerByte == 1 ? 0x1p-24F : 0x1p-28F)), d, padded + i);
      });
#if HWY_TARGET == HWY_SCALAR
      std::copy_n(padded, kStep, to + k);
#else
      const hn::FixedTag<float, 4> four;
      for (int64_t lane = 0; lane < kLanes; lane += 4) {
        for (int64_t place = 0; place < kPerLane; place += 4) {
          hn::Vec<decltype(four)> v[4];
          FOOTHILL_UNROLLED for (int i = 0; i < 4; ++i) v[i] = hn::LoadU(four, padded + (lane + i) * kPerLane + place);
          transposeSquares(v);
          FOOTHILL_UNROLLED for (int i = 0; i < 4; ++i) hn::StoreU(v[i], four, to + k + (place + i) * kLanes + lane);
        }
      }
#endif
    }
  }

  // One vector of codes from each of four columns, times their elements of x. The columns take turns, so that no
  // instruction waits for the one before it.
  static HWY_INLINE void addStep(const float* x, const std::byte* const (&codes)[4], int64_t offset,
                                 const float* scales, Vector (&dots)[4]) {
    const Floats d;
    Vector sums[4];
    FOOTHILL_UNROLLED for (int part = 0; part < kPerByte; ++part) {
      hn::Vec<Words> bytes[4];
      FOOTHILL_UNROLLED for (int i = 0; i < 4; ++i) {
        bytes[i] = hn::LoadU(Words(), reinterpret_cast<const uint32_t*>(codes[i] + offset));
        if constexpr (kPerByte == 2) {
          bytes[i] = hn::And(part == 0 ? hn::ShiftLeft<4>(bytes[i]) : bytes[i], hn::Set(Words(), 0xF0F0F0F0));
        }
      }
      FOOTHILL_UNROLLED for (int byte = 0; byte < 4; ++byte) {
        const Vector left = hn::Load(d, x + kLanes * (byte * kPerByte + part));
        FOOTHILL_UNROLLED for (int i = 0; i < 4; ++i) {
          const Vector right = byteAtTop(bytes[i], byte);
          sums[i] = part + byte == 0 ? hn::Mul(right, left) : hn::MulAdd(right, left, sums[i]);
        }
      }
    }
    FOOTHILL_UNROLLED for (int i = 0; i < 4; ++i) {
      dots[i] = hn::MulAdd(sums[i], spreadScales<kRunsPerStep>(scales + i * kScalesOfQuarter), dots[i]);
    }
  }

  // `scales` are those of the first quarter's runs.
  static HWY_INLINE void addFour(const float* x, const std::byte* codes, const Stream& stream, const float* scales,
                                 int64_t depth, Quarters quarters, int64_t place, float* sums) {
    const std::byte* source[4];
    Vector dots[4];
    FOOTHILL_UNROLLED for (int i = 0; i < 4; ++i) {
      source[i] = codes + quarters.column(i, place) * stream.pitch;
      dots[i] = hn::Zero(Floats());
    }
    size_t k = 0;
    for (; k + kStep <= static_cast<size_t>(depth); k += kStep) {
      const int64_t ahead = stream.aheadOf(k / kPerByte);
      FOOTHILL_UNROLLED for (int i = 0; i < 4; ++i) __builtin_prefetch(source[i] + ahead);
      addStep(x + k, source, k / kPerByte, scales + k / kRun, dots);
    }
    const int64_t bytes = (depth - static_cast<int64_t>(k)) / kPerByte;
    const int64_t bytesOfLaterColumns = (quarters.columns - 1 - quarters.column(3, place)) * stream.pitch;
    if (bytes > 0 && bytesOfLaterColumns >= kStep / kPerByte) {
      // What lies past a column's end meets zeros of x.
      addStep(x + k, source, k / kPerByte, scales + k / kRun, dots);
    } else if (bytes > 0) {
      const auto rest = [&](int i) HWY_ATTR { return PaddedBytes(source[i] + k / kPerByte, bytes); };
      addStep(x + k, {rest(0).bytes, rest(1).bytes, rest(2).bytes, rest(3).bytes}, 0, scales + k / kRun, dots);
    }
    quarters.addLanes(dots, place, sums);
  }

  // Gives each of `count` columns a scale for each run, and the runs past the depth a finite one.
  static void widenScales(const Weights& w, const WeightBlock& block, int64_t column, int64_t count, FloatRows to) {
    const int64_t firstGroup = block.row / w.group;
    const int64_t groups = (block.row + block.depth - 1) / w.group - firstGroup + 1;
    const int64_t runs = (block.depth - 1) / kRun + 1;
    const Matrix scales = w.scale.from(firstGroup, block.column + column).transposed();
    widenMatrix(scales, count, groups, to);
    prefetchToSecondLevel(scales.from(count, 0).data, count * groups * sizeOf(w.scale.dtype));
    for (int64_t run = to.stride - 1; run > 0 && run >= (groups < runs ? 0 : runs); --run) {
      const int64_t group = std::min((block.row + run * kRun) / w.group - firstGroup, groups - 1);
      for (int64_t i = 0; i < count; ++i) to[i][run] = to[i][group];
    }
  }

  static void add(const FewRows& p) {
    const Weights& w = p.weights;
    const WeightBlock& block = p.block;
    const int64_t runs = ((block.depth - 1) / (kRunsPerStep * kRun) + 1) * kRunsPerStep;
    const int64_t placesAtOnce = kScalesOfQuarter / runs;
    HWY_ALIGN float x[kMaxFewRowsDepth];
    float scales[4 * kScalesOfQuarter];
    const std::byte* codes = w.codes.from(block.row, block.column).data;
    const Quarters quarters(block.columns);
    const Stream stream(block.depth / kPerByte, w.codes.columnStride / kPerByte);
    for (int64_t first = 0; first < quarters.length; first += placesAtOnce) {
      const int64_t places = std::min(placesAtOnce, quarters.length - first);
      for (int i = 0; i < 4; ++i) {
        const FloatRows ofQuarter{scales + i * kScalesOfQuarter, runs};
        const int64_t column = quarters.column(i, first);
        const int64_t count = std::min(places, block.columns - column);
        widenScales(w, block, column, count, ofQuarter);
        std::fill(ofQuarter[count], ofQuarter[places], 0.0F);
      }
      for (int64_t row = 0; row < p.rows; ++row) {
        if (first == 0 || p.rows > 1) reorder(p.x[row], block.depth, x);
        for (int64_t i = 0; i < places; ++i) {
          addFour(x, codes, stream, scales + i * runs, block.depth, quarters, first + i, p.sums[row]);
        }
      }
    }
  }
};

void addDotsOfCodes(const FewRows& p) {
  if (p.weights.codes.dtype == DType::kI8) return QuantizedDots<1>::add(p);
  QuantizedDots<2>::add(p);
}

}  // namespace
}  // namespace foothill::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::kernels::cpu {

bool addQuantizedDots(const FewRows& product) {
  const Weights& w = product.weights;
  const bool wholeRuns = w.group % N_SCALAR::kRun == 0 || w.group >= product.block.row + product.block.depth;
  if (w.codes.rowStride != 1 || w.offset || !wholeRuns) return false;
  FOOTHILL_DISPATCH(addDotsOfCodes)(product);
  return true;
}

}  // namespace foothill::kernels::cpu
#endif
