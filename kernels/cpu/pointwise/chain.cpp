#include "kernels/cpu/pointwise/chain.h"

#include "kernels/cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/pointwise/chain.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/matmul/elements-inl.h"
#include "kernels/cpu/pointwise/arithmetic-inl.h"
#include "kernels/cpu/pointwise/bits-inl.h"
#include "kernels/cpu/pointwise/comparisons-inl.h"
#include "kernels/cpu/pointwise/functions-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::kernels::cpu::HWY_NAMESPACE {
namespace functors {

struct SelectByLanes {
  template <class V>
  static HWY_INLINE V apply(V condition, V a, V b) {
    return hn::IfVecThenElse(condition, a, b);
  }
};

}  // namespace functors
namespace {

using namespace elements;

// Half of the registers of AVX2, and enough work to hide the jump to the next link.
constexpr int kVectors = 8;
constexpr int64_t kBlock = kVectors * kLanes;
using Block = Vector[kVectors];

struct Truths {
  using Stored = uint8_t;
  template <class V>
  static HWY_INLINE Vector widen(V stored) {
    return hn::VecFromMask(Floats(), Truth<float>::widen(stored));
  }
  static HWY_INLINE auto narrow(Vector lanes) { return resized<uint8_t>(hn::ShiftRight<31>(bitsAs<uint32_t>(lanes))); }
};

// The block of a place that begins at element `at` lies `at * size` bytes on, and the size of the chain's own is 0.
struct Place {
  std::byte* data;
  int64_t size;
};

struct Operands {
  HWY_INLINE std::byte* operator[](int operand) const {
    const Place& place = places[link->operands[operand]];
    return place.data + at * place.size;
  }

  const Place* places;
  const Link* link;
  int64_t at;
};

template <class Format>
HWY_INLINE void loadBlock(Block& block, const std::byte* from) {
  FOOTHILL_UNROLLED for (int v = 0; v < kVectors; ++v) block[v] = Whole<Format>::load(Floats(), from, v * kLanes);
}

template <class Format>
HWY_INLINE void storeBlock(const Block& block, std::byte* to, bool streaming) {
  FOOTHILL_UNROLLED for (int v = 0; v < kVectors; ++v) {
    storeVector(Format::narrow(block[v]), Whole<Format>::at(to, v * kLanes), streaming);
  }
}

template <class Format>
HWY_INLINE void widenBlock(const std::byte* from, std::byte* to) {
  FOOTHILL_UNROLLED for (int64_t lane = 0; lane < kBlock; lane += kLanes) {
    Singles::store(Whole<Format>::load(Floats(), from, lane), to, lane);
  }
}

template <class Format>
HWY_INLINE void roundBlock(Block& block) {
  FOOTHILL_UNROLLED for (int v = 0; v < kVectors; ++v) block[v] = Format::widen(Format::narrow(block[v]));
}

template <class Result>
HWY_INLINE Vector asLanes(Result result) {
  if constexpr (std::is_same_v<Result, Vector>) {
    return result;
  } else {
    return hn::VecFromMask(Floats(), result);
  }
}

template <class Functor, size_t kHeld, size_t... kInput>
HWY_INLINE void combine(Block& block, const Operands& operands, std::index_sequence<kInput...> /*inputs*/) {
  const std::byte* const from[] = {kInput == kHeld ? nullptr : operands[kInput - (kInput > kHeld ? 1 : 0)]...};
  FOOTHILL_UNROLLED for (int v = 0; v < kVectors; ++v) {
    block[v] =
        asLanes(Functor::apply((kInput == kHeld ? block[v] : Singles::load(Floats(), from[kInput], v * kLanes))...));
  }
}

#define FOOTHILL_FORMAT_CASES(dtype, Format)         \
  case Link::codeOf(Link::kLoad, dtype):             \
    loadBlock<Format>(block, operands[0]);           \
    break;                                           \
  case Link::codeOf(Link::kStore, dtype):            \
    storeBlock<Format>(block, operands[0], false);   \
    break;                                           \
  case Link::codeOf(Link::kFinish, dtype):           \
    if (streaming)                                   \
      storeBlock<Format>(block, operands[0], true);  \
    else                                             \
      storeBlock<Format>(block, operands[0], false); \
    return;                                          \
  case Link::codeOf(Link::kWiden, dtype):            \
    widenBlock<Format>(operands[0], operands[1]);    \
    break;
#define FOOTHILL_NODE_CASE(functor, inputs, held)                                          \
  case Link::codeOf(Link::k##functor, held):                                               \
    combine<functors::functor, held>(block, operands, std::make_index_sequence<inputs>()); \
    break;
#define FOOTHILL_NODE_CASES_1(functor, inputs) FOOTHILL_NODE_CASE(functor, inputs, 0)
#define FOOTHILL_NODE_CASES_2(functor, inputs) \
  FOOTHILL_NODE_CASES_1(functor, inputs) FOOTHILL_NODE_CASE(functor, inputs, 1)
#define FOOTHILL_NODE_CASES_3(functor, inputs) \
  FOOTHILL_NODE_CASES_2(functor, inputs) FOOTHILL_NODE_CASE(functor, inputs, 2)
#define FOOTHILL_NODE_CASES(upper, functor, inputs, positions) FOOTHILL_NODE_CASES_##positions(functor, inputs)

HWY_INLINE void runBlock(Operands operands, bool streaming) {
  Block block;
  FOOTHILL_UNROLLED for (int v = 0; v < kVectors; ++v) block[v] = hn::Zero(Floats());
  for (;; ++operands.link) {
    switch (operands.link->code) {
      FOOTHILL_FORMAT_CASES(DType::kF32, Plain<float>)
      FOOTHILL_FORMAT_CASES(DType::kF16, F16)
      FOOTHILL_FORMAT_CASES(DType::kBF16, BFloat16<true>)
      FOOTHILL_FORMAT_CASES(DType::kBool, Truths)
      FOOTHILL_CHAINED_NODES(FOOTHILL_NODE_CASES)
      case Link::codeOf(Link::kRound, DType::kF16):
        roundBlock<F16>(block);
        break;
      case Link::codeOf(Link::kRound, DType::kBF16):
        roundBlock<BFloat16<true>>(block);
        break;
      case Link::codeOf(Link::kCount, DType::kBool):
        FOOTHILL_UNROLLED for (int v = 0; v < kVectors; ++v) block[v] = hn::And(block[v], hn::Set(Floats(), 1));
        break;
      default:
        __builtin_unreachable();
    }
  }
}

HWY_NOINLINE void runBlocks(const Link* links, const Place* places, std::span<const Place> fetched, int64_t begin,
                            int64_t end, bool streaming) {
  for (int64_t at = begin; at < end; at += kBlock) {
    for (const Place& ahead : fetched) {
      const int64_t bytes = kBlock * ahead.size;
      for (int64_t line = 0; line < bytes; line += kCacheLine) prefetchLine(ahead.data + at * ahead.size + line);
    }
    runBlock({places, links, at}, streaming);
  }
}

void fillBlock(std::byte* to, const std::byte* element, int size) {
  uint32_t word = 0;
  if (size == 4) std::memcpy(&word, element, 4);
  if (size == 2) std::memcpy(&word, element, 2);
  if (size == 1) word = std::to_integer<uint32_t>(*element) * 0x0101;
  const auto lanes = bitsAs<float>(hn::Set(hn::RebindToUnsigned<Floats>(), size == 4 ? word : word * 0x10001));
  FOOTHILL_UNROLLED for (int64_t lane = 0; lane < kBlock; lane += kLanes) Singles::store(lanes, to, lane);
}

void runChainOnRow(const Chain& chain, const ChainRow& row) {
  alignas(kCacheLine) std::byte own[Chain::kMaxPlaces][kBlock * sizeof(float)];
  Place places[Chain::kMaxPlaces];
  Place fetched[Chain::kMaxPlaces];
  size_t fetchedCount = 0;
  for (int place = 0; place < chain.placeCount; ++place) places[place] = {own[place], 0};
  std::byte* const result = row.slots[chain.ports.back().slot];
  bool inPlace = false;
  for (const Port port : chain.ports) {
    std::byte* const data = row.slots[port.slot];
    if ((row.repeated >> port.slot & 1) != 0) {
      fillBlock(own[port.place], data, port.size);
      continue;
    }
    places[port.place] = {data, port.size};
    if (port.isResult) continue;
    inPlace |= data == result;
    if (port.slot < row.aheadCount && row.ahead[port.slot] != 0) {
      fetched[fetchedCount++] = {data + row.ahead[port.slot], port.size};
    }
  }

  const int64_t whole = row.count & -kBlock;
  const bool streaming = row.streaming && reinterpret_cast<uintptr_t>(result) % kCacheLine == 0;
  runBlocks(chain.links, places, {fetched, fetchedCount}, 0, whole, streaming);
  if (whole == row.count) return;
  if (whole > 0 && !inPlace && !streaming) {
    return runBlocks(chain.links, places, {}, row.count - kBlock, row.count, false);
  }

  const auto rest = static_cast<size_t>(row.count - whole);
  for (const Port port : chain.ports) {
    if (std::exchange(places[port.place], {own[port.place], 0}).size == 0 || port.isResult) continue;
    std::memset(own[port.place], 0, sizeof own[0]);
    std::memcpy(own[port.place], row.slots[port.slot] + whole * port.size, rest * port.size);
  }
  runBlocks(chain.links, places, {}, 0, kBlock, false);
  for (const Port port : chain.ports) {
    if (port.isResult) std::memcpy(row.slots[port.slot] + whole * port.size, own[port.place], rest * port.size);
  }
}

}  // namespace
}  // namespace foothill::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::kernels::cpu {

void runChain(const Chain& chain, const ChainRow& row) { FOOTHILL_DISPATCH(runChainOnRow)(chain, row); }

}  // namespace foothill::kernels::cpu
#endif
