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
constexpr int64_t kMaxRuns = kMaxFewRowsDepth / kRun;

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
template <int kRuns, class D>
HWY_INLINE hn::Vec<D> spreadScales(D d, const float* scales, const uint8_t* groupOfRun) {
#if HWY_TARGET != HWY_SCALAR
  if constexpr (kRuns > 1) {
    const hn::Half<D> half;
    return hn::Combine(d, spreadScales<kRuns / 2>(half, scales, groupOfRun + kRuns / 2),
                       spreadScales<kRuns / 2>(half, scales, groupOfRun));
  }
#endif
  return hn::Set(d, scales[*groupOfRun]);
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

  // One vector of codes times its elements of x, lane by lane.
  static HWY_INLINE Vector stepOf(const std::byte* codes, const float* x) {
    const Floats d;
    const auto words = hn::LoadU(Words(), reinterpret_cast<const uint32_t*>(codes));
    const auto sumOfBytes = [&](hn::Vec<Words> bytes, const float* first) HWY_ATTR {
      Vector sum = hn::Mul(byteAtTop(bytes, 0), hn::Load(d, first));
      FOOTHILL_UNROLLED for (int byte = 1; byte < 4; ++byte) {
        sum = hn::MulAdd(byteAtTop(bytes, byte), hn::Load(d, first + kLanes * byte * kPerByte), sum);
      }
      return sum;
    };
    if constexpr (kPerByte == 1) return sumOfBytes(words, x);
    const auto upperNibbles = hn::Set(Words(), 0xF0F0F0F0);
    return hn::Add(sumOfBytes(hn::And(hn::ShiftLeft<4>(words), upperNibbles), x),
                   sumOfBytes(hn::And(words, upperNibbles), x + kLanes));
  }

  // Each column's codes are `pitch` bytes after the last one's. `scales` has a row for each quarter.
  static HWY_INLINE void addFour(const float* x, const std::byte* codes, int64_t pitch, FloatRows scales,
                                 const uint8_t* groupOfRun, int64_t depth, Quarters quarters, int64_t place,
                                 float* sums) {
    const Floats d;
    const std::byte* source[4];
    Vector dots[4];
    FOOTHILL_UNROLLED for (int i = 0; i < 4; ++i) {
      source[i] = codes + quarters.column(i, place) * pitch;
      dots[i] = hn::Zero(d);
    }
    size_t k = 0;
    const auto add = [&](int i, const std::byte* step) HWY_ATTR {
      dots[i] =
          hn::MulAdd(stepOf(step, x + k), spreadScales<kRunsPerStep>(d, scales[i], groupOfRun + k / kRun), dots[i]);
    };
    for (; k + kStep <= static_cast<size_t>(depth); k += kStep) {
      FOOTHILL_UNROLLED for (int i = 0; i < 4; ++i) {
        __builtin_prefetch(source[i] + k / kPerByte + kWeightLinesAhead * kCacheLine);
        add(i, source[i] + k / kPerByte);
      }
    }
    if (const int64_t bytes = (depth - static_cast<int64_t>(k)) / kPerByte; bytes > 0) {
      FOOTHILL_UNROLLED for (int i = 0; i < 4; ++i) add(i, PaddedBytes(source[i] + k / kPerByte, bytes).bytes);
    }
    quarters.addLanes(dots, place, sums);
  }

  static void add(const FewRows& p) {
    constexpr int64_t kPlacesAtOnce = 16;
    const Weights& w = p.weights;
    const WeightBlock& block = p.block;
    const int64_t firstGroup = block.row / w.group;
    const int64_t groups = (block.row + block.depth - 1) / w.group - firstGroup + 1;
    uint8_t groupOfRun[kMaxRuns];
    for (int64_t run = 0, group = 0; run * kRun < block.depth + kStep && run < kMaxRuns; ++run) {
      if (group + 1 < groups && block.row + run * kRun == (firstGroup + group + 1) * w.group) ++group;
      groupOfRun[run] = static_cast<uint8_t>(group);
    }

    HWY_ALIGN float x[kMaxFewRowsDepth];
    float scaleValues[4][kPlacesAtOnce * kMaxRuns];
    const FloatRows scales{scaleValues[0], kPlacesAtOnce * kMaxRuns};
    const Matrix scalesOfColumns = w.scale.from(firstGroup, block.column).transposed();
    const std::byte* codes = w.codes.from(block.row, block.column).data;
    const Quarters quarters(block.columns);
    for (int64_t first = 0; first < quarters.length; first += kPlacesAtOnce) {
      const int64_t places = std::min(kPlacesAtOnce, quarters.length - first);
      for (int i = 0; i < 4; ++i) {
        const int64_t column = quarters.column(i, first);
        const int64_t count = std::min(places, block.columns - column);
        widenMatrix(scalesOfColumns.from(column, 0), count, groups, {scales[i], groups});
        std::fill(scales[i] + count * groups, scales[i] + places * groups, 0.0F);
        const auto* next = scalesOfColumns.from(column + places, 0).data;
        prefetchToSecondLevel(next, places * groups * sizeOf(w.scale.dtype));
      }
      for (int64_t row = 0; row < p.rows; ++row) {
        if (first == 0 || p.rows > 1) reorder(p.x[row], block.depth, x);
        for (int64_t i = 0; i < places; ++i) {
          addFour(x, codes, w.codes.columnStride / kPerByte, scales.from(0, i * groups), groupOfRun, block.depth,
                  quarters, first + i, p.sums[row]);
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
