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

struct ReplaceNaN {
  template <class V>
  static HWY_INLINE V apply(V x, V other) {
    return chosen(NotEqual::apply(x, x), other, x);
  }
};

template <class Comparison>
struct ChooseIf {
  static constexpr bool kIsChoice = true;
  template <class V>
  static HWY_INLINE V apply(V a, V b, V left, V right) {
    return chosen(Comparison::apply(left, right), a, b);
  }
};
using ChooseIfLess = ChooseIf<Less>;
using ChooseIfLessEqual = ChooseIf<LessEqual>;
using ChooseIfEqual = ChooseIf<Equal>;
using ChooseIfNotEqual = ChooseIf<NotEqual>;

}  // namespace functors
namespace {

using namespace elements;

// A block fills half of the registers, which is enough work to hide the jump to the next link. The end of a row takes
// smaller ones.
constexpr int kMostVectors = HWY_TARGET == HWY_AVX3 ? 16 : 8;
constexpr int kFewestVectors = HWY_TARGET == HWY_AVX3 ? 4 : 8;

struct Truths {
  using Stored = uint8_t;
  template <class V>
  static HWY_INLINE Vector widen(V stored) {
    return hn::VecFromMask(Floats(), Truth<float>::widen(stored));
  }
  static HWY_INLINE auto narrow(Vector lanes) { return resized<uint8_t>(hn::ShiftRight<31>(bitsAs<uint32_t>(lanes))); }
};

// The block that begins at element `at` lies `at * size` bytes on, and the size of the chain's own is 0. The vectors of
// an operand that repeats are all the same one.
struct Place {
  std::byte* data;
  int32_t size;
  int32_t lanesApart;
};

struct Operand {
  template <class Format>
  HWY_INLINE Vector load(int vector) const {
    return Whole<Format>::load(Floats(), data, vector * lanesApart);
  }
  // For one that does not repeat, with constant offsets.
  template <class Format>
  HWY_INLINE Vector loadDense(int vector) const {
    return Whole<Format>::load(Floats(), data, vector * kLanes);
  }
  std::byte* data;
  int64_t lanesApart;
};

struct Operands {
  HWY_INLINE Operand operator[](int operand) const {
    const Place& place = places[link->operands[operand]];
    return {place.data + at * place.size, place.lanesApart};
  }
  const Place* places;
  const Link* link;
  int64_t at;
};

template <class Format, int kVectors>
HWY_INLINE void loadBlock(Vector (&block)[kVectors], const Operand from) {
  if (HWY_UNLIKELY(from.lanesApart == 0)) {
    FOOTHILL_UNROLLED for (int v = 0; v < kVectors; ++v) block[v] = from.load<Format>(0);
  } else {
    FOOTHILL_UNROLLED for (int v = 0; v < kVectors; ++v) block[v] = from.loadDense<Format>(v);
  }
}

template <class Format, int kVectors>
HWY_INLINE void storeBlock(const Vector (&block)[kVectors], const Operand to, bool streaming) {
  FOOTHILL_UNROLLED for (int v = 0; v < kVectors; ++v) {
    storeVector(Format::narrow(block[v]), Whole<Format>::at(to.data, v * kLanes), streaming);
  }
}

template <class Format, int kVectors>
HWY_INLINE void widenBlock(const Operand from, const Operand to) {
  FOOTHILL_UNROLLED for (int v = 0; v < kVectors; ++v) Singles::store(from.load<Format>(v), to.data, v * kLanes);
}

template <class Format, int kVectors>
HWY_INLINE void roundBlock(Vector (&block)[kVectors]) {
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

// The inputs that have a bit in kSame repeat, and stay in registers. If there are any, no other repeats.
template <class Functor, size_t kHeld, unsigned kSame, int kVectors, size_t... kInput>
HWY_INLINE void sweep(Vector (&block)[kVectors], const Operand* from, std::index_sequence<kInput...> /*inputs*/) {
  const Vector same[] = {(kSame >> kInput & 1) != 0 ? from[kInput].template load<Plain<float>>(0) : block[0]...};
  FOOTHILL_UNROLLED for (int v = 0; v < kVectors; ++v) {
    block[v] = asLanes(Functor::apply((kInput == kHeld              ? block[v]
                                       : (kSame >> kInput & 1) != 0 ? same[kInput]
                                       : kSame != 0                 ? from[kInput].template loadDense<Plain<float>>(v)
                                                                    : from[kInput].template load<Plain<float>>(v))...));
  }
}

// Loads are what limits most links, so the usual places of constants have loops of their own.
template <class Functor, size_t kHeld, int kVectors, size_t... kInput>
HWY_INLINE void combine(Vector (&block)[kVectors], const Operands& operands, std::index_sequence<kInput...> inputs) {
  const Operand from[] = {kInput == kHeld ? Operand{nullptr, 1} : operands[kInput - (kInput > kHeld ? 1 : 0)]...};
  [[maybe_unused]] const unsigned same = ((from[kInput].lanesApart == 0 ? 1U << kInput : 0U) | ...);
  if constexpr (kVectors == kMostVectors && sizeof...(kInput) > 1 && HWY_TARGET != HWY_SCALAR) {
    constexpr unsigned kOther = kHeld == 0 ? 2 : 1;
    if constexpr (requires { Functor::kIsChoice; }) {
      if (same == (kOther | 4)) return sweep<Functor, kHeld, kOther | 4>(block, from, inputs);
      if (same == (kOther | 8)) return sweep<Functor, kHeld, kOther | 8>(block, from, inputs);
      if (same == 4) return sweep<Functor, kHeld, 4>(block, from, inputs);
    }
    if (same == kOther) return sweep<Functor, kHeld, kOther>(block, from, inputs);
  }
  sweep<Functor, kHeld, 0>(block, from, inputs);
}

#define FOOTHILL_FORMAT_CASES(dtype, Format)                \
  case Link::codeOf(Link::kLoad, dtype):                    \
    loadBlock<Format>(block, operands[0]);                  \
    break;                                                  \
  case Link::codeOf(Link::kStore, dtype):                   \
    storeBlock<Format>(block, operands[0], false);          \
    break;                                                  \
  case Link::codeOf(Link::kFinish, dtype):                  \
    if (streaming)                                          \
      storeBlock<Format>(block, operands[0], true);         \
    else                                                    \
      storeBlock<Format>(block, operands[0], false);        \
    return;                                                 \
  case Link::codeOf(Link::kWiden, dtype):                   \
    widenBlock<Format, kVectors>(operands[0], operands[1]); \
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

template <int kVectors>
HWY_INLINE void runBlock(Operands operands, bool streaming) {
  Vector block[kVectors];
  FOOTHILL_UNROLLED for (int v = 0; v < kVectors; ++v) block[v] = hn::Zero(Floats());
  for (;; ++operands.link) {
    switch (operands.link->code) {
      FOOTHILL_FORMAT_CASES(DType::kF32, Plain<float>)
      FOOTHILL_FORMAT_CASES(DType::kF16, F16)
      FOOTHILL_FORMAT_CASES(DType::kBF16, BFloat16<true>)
      FOOTHILL_FORMAT_CASES(DType::kBool, Truths)
      FOOTHILL_CHAINED_NODES(FOOTHILL_NODE_CASES)
      FOOTHILL_CHAINED_CHOICES(FOOTHILL_NODE_CASES)
      FOOTHILL_NODE_CASES_1(ReplaceNaN, 2)
      case Link::codeOf(Link::kRound, DType::kF16):
        roundBlock<F16>(block);
        break;
      case Link::codeOf(Link::kRound, DType::kBF16):
        roundBlock<BFloat16<true>>(block);
        break;
      case Link::codeOf(Link::kSquare, 0):
        FOOTHILL_UNROLLED for (int v = 0; v < kVectors; ++v) block[v] = hn::Mul(block[v], block[v]);
        break;
      case Link::codeOf(Link::kCount, DType::kBool):
        FOOTHILL_UNROLLED for (int v = 0; v < kVectors; ++v) block[v] = hn::And(block[v], hn::Set(Floats(), 1));
        break;
      default:
        __builtin_unreachable();
    }
  }
}

// Runs the whole blocks from `at` on, and returns where they end.
template <int kVectors>
HWY_NOINLINE int64_t runBlocks(const Link* links, const Place* places, std::span<const Place> fetched, int64_t at,
                               int64_t end, bool streaming) {
  constexpr int64_t kBlock = kVectors * kLanes;
  for (; at + kBlock <= end; at += kBlock) {
    for (const Place& ahead : fetched) {
      const int64_t bytes = kBlock * ahead.size;
      for (int64_t line = 0; line < bytes; line += kCacheLine) prefetchLine(ahead.data + at * ahead.size + line);
    }
    runBlock<kVectors>({places, links, at}, streaming);
  }
  return at;
}

void fillVector(std::byte* to, const std::byte* element, int size) {
  uint32_t word = 0;
  if (size == 4) std::memcpy(&word, element, 4);
  if (size == 2) std::memcpy(&word, element, 2);
  if (size == 1) word = std::to_integer<uint32_t>(*element) * 0x0101;
  Singles::store(bitsAs<float>(hn::Set(hn::RebindToUnsigned<Floats>(), size == 4 ? word : word * 0x10001)), to, 0);
}

constexpr int64_t kLeastBlock = kFewestVectors * kLanes, kMostBlock = kMostVectors * kLanes;
using OwnBlocks = std::byte[Chain::kMaxPlaces][kMostBlock * sizeof(float)];

// The last elements of a row, fewer than a block, pass through the chain's own memory.
void runPadded(const Chain& chain, const Place* given, OwnBlocks& own, int64_t done, size_t rest) {
  Place places[Chain::kMaxPlaces];
  std::copy_n(given, chain.placeCount, places);
  for (const Port port : chain.ports) {
    places[port.place].data = own[port.place];
    if (std::exchange(places[port.place].size, 0) == 0 || port.isResult) continue;
    std::memset(own[port.place], 0, kLeastBlock * sizeof(float));
    std::memcpy(own[port.place], given[port.place].data + done * port.size, rest * port.size);
  }
  runBlocks<kFewestVectors>(chain.links, places, {}, 0, kLeastBlock, false);
  for (const Port port : chain.ports) {
    if (port.isResult) std::memcpy(given[port.place].data + done * port.size, own[port.place], rest * port.size);
  }
}

void runChainOnRow(const Chain& chain, const ChainRow& row) {
  alignas(kCacheLine) OwnBlocks own;
  Place places[Chain::kMaxPlaces];
  Place fetched[Chain::kMaxPlaces];
  for (int place = 0; place < chain.placeCount; ++place) places[place] = {own[place], 0, kLanes};
  std::byte* const result = row.slots[chain.ports.back().slot];
  const bool streaming = row.streaming && reinterpret_cast<uintptr_t>(result) % kCacheLine == 0;
  // Whether the last block may go over elements again.
  bool mayRepeat = !streaming;
  for (int64_t turn = 0; turn < row.rows; ++turn) {
    size_t fetchedCount = 0;
    for (const Port port : chain.ports) {
      if (turn > 0 && row.rowSteps[port.slot] == 0) continue;
      std::byte* const data = row.slots[port.slot] + (turn > 0 ? turn * row.rowSteps[port.slot] : 0);
      if (!port.isResult && (row.repeated >> port.slot & 1) != 0) {
        fillVector(own[port.place], data, port.size);
        places[port.place].lanesApart = 0;
        continue;
      }
      places[port.place] = {data, port.size, kLanes};
      if (port.isResult) continue;
      mayRepeat &= data != result;
      if (port.slot < row.aheadCount && row.ahead[port.slot] != 0) {
        fetched[fetchedCount++] = {data + row.ahead[port.slot], port.size};
      }
    }
    int64_t done = runBlocks<kMostVectors>(chain.links, places, {fetched, fetchedCount}, 0, row.count, streaming);
    if (done == row.count) continue;
    if (done > 0 && mayRepeat && row.count - done > kMostBlock / 2) {
      runBlocks<kMostVectors>(chain.links, places, {}, row.count - kMostBlock, row.count, false);
      continue;
    }
    if (row.count - done >= kLeastBlock)
      done = runBlocks<kFewestVectors>(chain.links, places, {fetched, fetchedCount}, done, row.count, streaming);
    if (done == row.count) continue;
    if (done > 0 && mayRepeat) {
      runBlocks<kFewestVectors>(chain.links, places, {}, row.count - kLeastBlock, row.count, false);
    } else {
      runPadded(chain, places, own, done, static_cast<size_t>(row.count - done));
    }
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
