// Highway includes this once for each target.
#if defined(FOOTHILL_KERNELS_CPU_LOOP_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOOTHILL_KERNELS_CPU_LOOP_INL_H
#undef FOOTHILL_KERNELS_CPU_LOOP_INL_H
#else
#define FOOTHILL_KERNELS_CPU_LOOP_INL_H
#endif

#include <algorithm>
#include <tuple>
#include <utility>

#include "kernels/cpu/formats-inl.h"
#include "kernels/cpu/row.h"

// The one loop behind every row kernel: it loads and widens, applies a functor, and narrows and stores.
HWY_BEFORE_NAMESPACE();
namespace foothill::kernels::cpu::HWY_NAMESPACE {

template <class Format, class D>
HWY_INLINE auto loadLanes(D /*widest*/, const std::byte* from) {
  if constexpr (kIsPairs<Format>) {
    const hn::Rebind<typename Format::Lane, D> parts;
    Complex<hn::Vec<decltype(parts)>> value{hn::Zero(parts), hn::Zero(parts)};
    hn::LoadInterleaved2(parts, reinterpret_cast<const typename Format::Lane*>(from), value.real, value.imaginary);
    return value;
  } else {
    using Stored = typename Format::Stored;
    return Format::widen(hn::LoadU(hn::Rebind<Stored, D>(), reinterpret_cast<const Stored*>(from)));
  }
}

// The value of an input if it is repeated, and zeros if not.
template <class Format, class D>
HWY_INLINE auto repeatedLanes(D /*widest*/, const Row& row, size_t input) {
  const hn::Rebind<typename Format::Lane, D> lanes;
  if constexpr (requires { Format::constant(lanes, 0.0F); }) {
    if ((row.widened >> input & 1) != 0) {
      float constant = 0;
      std::memcpy(&constant, row.in[input], sizeof constant);
      // BF16 results rely on NaNs having no low bits.
      return Format::constant(lanes, std::isnan(constant) ? NAN : constant);
    }
  }
  typename Format::Stored element{};
  if ((row.repeated >> input & 1) != 0) std::memcpy(&element, row.in[input], sizeof element);
  if constexpr (kIsPairs<Format>) {
    return Complex<hn::Vec<decltype(lanes)>>{hn::Set(lanes, element.real), hn::Set(lanes, element.imaginary)};
  } else {
    return Format::widen(hn::Set(hn::Rebind<typename Format::Stored, D>(), element));
  }
}

template <class V>
HWY_INLINE void storeVector(V stored, std::byte* to, bool streaming) {
  const hn::DFromV<V> d;
  auto* elements = reinterpret_cast<LaneOf<V>*>(to);
  // No instruction streams less than 16 bytes.
  if (hn::MaxLanes(d) * sizeof(LaneOf<V>) >= 16 && streaming) {
    hn::Stream(stored, d, elements);
  } else {
    hn::StoreU(stored, d, elements);
  }
}

template <class Format, class D, class Value>
HWY_INLINE void storeLanes(D /*widest*/, Value value, std::byte* to, bool streaming) {
  using Lane = typename Format::Lane;
  const hn::Rebind<Lane, D> lanes;
  if constexpr (kIsPairs<Format>) {
    constexpr size_t kLanes = hn::MaxLanes(lanes);
    HWY_ALIGN Lane pairs[2 * kLanes];
    hn::StoreInterleaved2(value.real, value.imaginary, lanes, pairs);
    storeVector(hn::Load(lanes, pairs), to, streaming);
    storeVector(hn::Load(lanes, pairs + kLanes), to + kLanes * sizeof(Lane), streaming);
  } else if constexpr (std::is_same_v<Format, Truth<Lane>>) {
    storeVector(Format::narrow(lanes, value), to, streaming);
  } else {
    storeVector(Format::narrow(value), to, streaming);
  }
}

template <class Format, class D, class Value>
HWY_INLINE void storeTwo(D widest, Value first, Value second, std::byte* to, bool streaming) {
#if HWY_TARGET != HWY_SCALAR
  // Bytes are narrowed together, which saves shuffles and fills a store.
  if constexpr (std::is_same_v<Format, Code8> && sizeof(Value) == sizeof(hn::Vec<D>)) {
    const hn::Repartition<uint16_t, D> halves;
    return storeVector(Format::narrow(hn::ConcatEven(halves, hn::BitCast(halves, second), hn::BitCast(halves, first))),
                       to, streaming);
  }
#endif
  storeLanes<Format>(widest, first, to, streaming);
  storeLanes<Format>(widest, second, to + hn::MaxLanes(widest) * sizeof(typename Format::Stored), streaming);
}

template <int kLocality, int64_t kStepBytes>
HWY_INLINE void prefetchStep(const std::byte* address) {
  __builtin_prefetch(address, 0, kLocality);
  if (kStepBytes > kCacheLine) __builtin_prefetch(address + kCacheLine, 0, kLocality);
}

template <class V>
struct Step {
  V first;
  V second;  // unused in a loop of one vector a step
};

// One input of the loop. Its branch goes the same way all along a row, which costs less than a loop for each case.
template <class Format, class D, bool kTwoVectors>
class Reader {
  using Value = decltype(loadLanes<Format>(D(), nullptr));
  static constexpr int64_t kSize = sizeof(typename Format::Stored);
  static constexpr int64_t kVectorBytes = hn::MaxLanes(D()) * kSize;

 public:
  HWY_INLINE Reader(const Row& row, size_t input)
      : constant_(repeatedLanes<Format>(D(), row, input)),
        from_((row.repeated >> input & 1) != 0 ? nullptr : row.in[input]),
        ahead_(from_ != nullptr ? from_ + row.ahead[input] : row.in[input]),
        aheadStep_(from_ != nullptr ? kSize : 0) {}

  template <int kLocality>
  HWY_INLINE void prefetch(int64_t element) const {
    prefetchStep<kLocality, kVectorBytes*(kTwoVectors ? 2 : 1)>(ahead_ + element * aheadStep_);
  }

  HWY_INLINE Step<Value> at(int64_t element) const {
    if (from_ == nullptr) return {constant_, constant_};
    return load(element);
  }

  HWY_INLINE Step<Value> load(int64_t element) const {
    const std::byte* const from = from_ + element * kSize;
    if constexpr (kTwoVectors) {
      return {loadLanes<Format>(D(), from), loadLanes<Format>(D(), from + kVectorBytes)};
    } else {
      return {loadLanes<Format>(D(), from), constant_};
    }
  }

 private:
  Value constant_;
  const std::byte* from_;
  const std::byte* ahead_;
  int64_t aheadStep_;
};

template <class Functor, class Out, class... In>
class Loop {
  static constexpr size_t kWidest = std::max({sizeof(typename Out::Lane), sizeof(typename In::Lane)...});
  using D = hn::ScalableTag<hwy::UnsignedFromSize<kWidest>>;
  // Only kernels that compute in F32, the common ones, are worth larger code.
  static constexpr bool kWideTarget = HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_SSE4;
  static constexpr bool kTuned = kWideTarget && ((std::is_same_v<typename In::Lane, float> && !kIsPairs<In>)&&...);
  // Two vectors a step hide the latency of narrowing.
  static constexpr bool kTwoVectors = kTuned && sizeof(typename Out::Stored) < 4;
  // The general loop's branches and prefetches cost as much as the arithmetic. Rows that repeat at most their last
  // input, and fetch at most the first from memory, do without.
  static constexpr bool kHasLeanLoop = kTuned || (kWideTarget && std::is_same_v<Out, BF16Twins>);
  static constexpr size_t kLast = sizeof...(In) - 1;
  static constexpr int64_t kFirstSize = sizeof(typename std::tuple_element_t<0, std::tuple<In...>>::Stored);
  static constexpr int64_t kVectorLanes = hn::MaxLanes(D());
  static constexpr int64_t kLanes = kTwoVectors ? 2 * kVectorLanes : kVectorLanes;
  static constexpr int64_t kOutSize = sizeof(typename Out::Stored);

  template <class... Steps>
  static HWY_INLINE void compute(std::byte* out, bool streaming, const Steps... inputs) {
    if constexpr (!kTwoVectors) {
      storeLanes<Out>(D(), Functor::apply(inputs.first...), out, streaming);
    } else if constexpr (requires { Functor::applyToTwo(inputs...); }) {
      storeVector(Out::narrow(Functor::applyToTwo(inputs...)), out, streaming);
    } else {
      const auto first = Functor::apply(inputs.first...);
      const auto second = Functor::apply(inputs.second...);
      storeTwo<Out>(D(), first, second, out, streaming);
    }
  }

  template <size_t... kInput, class... Readers>
  static HWY_INLINE void sweep(const Row& row, std::index_sequence<kInput...> /*inputs*/, const Readers... readers) {
    std::byte* const out = row.out;
    const bool streaming = row.streaming;
    if constexpr (kHasLeanLoop) {
      if (((row.repeated & ~(1 << kLast)) | row.ahead[1] | row.ahead[2] | row.ahead[3]) == 0 &&
          !row.prefetchesToSecondLevel) {
        const std::byte* const ahead = row.in[0] + row.ahead[0];
        for (int64_t element = 0, count = row.count; element < count; element += kLanes) {
          prefetchStep<3, kLanes * kFirstSize>(ahead + element * kFirstSize);
          compute(out + element * kOutSize, streaming,
                  (kInput == kLast ? readers.at(element) : readers.load(element))...);
        }
        return;
      }
    }
    [[maybe_unused]] const bool secondLevel = row.prefetchesToSecondLevel;
    for (int64_t element = 0, count = row.count; element < count; element += kLanes) {
      if constexpr (HWY_TARGET != HWY_SCALAR) {
        secondLevel ? (readers.template prefetch<2>(element), ...) : (readers.template prefetch<3>(element), ...);
      }
      compute(out + element * kOutSize, streaming, readers.at(element)...);
    }
  }

  template <size_t... kInput>
  static HWY_INLINE void start(const Row& row, std::index_sequence<kInput...> inputs) {
    sweep(row, inputs, Reader<In, D, kTwoVectors>(row, kInput)...);
  }

  static void run(const Row& row) { start(row, std::index_sequence_for<In...>()); }

 public:
  static constexpr Kernel kKernel{
      run, kLanes, sizeof(typename Out::Stored), sizeof...(In), {sizeof(typename In::Stored)...}};
};

template <class Functor, class Out, class... In>
inline constexpr Kernel kKernelOf = Loop<Functor, Out, In...>::kKernel;

#if HWY_TARGET != HWY_SCALAR
template <class Functor>
struct OnTwins {
  template <class... V>
  static HWY_INLINE auto apply(Twins<V>... inputs) {
    return Twins<decltype(Functor::apply(inputs.even...))>{Functor::apply(inputs.even...),
                                                           Functor::apply(inputs.odd...)};
  }
};

template <class Given, class Format>
using Instead = Format;

template <class Functor, class... In>
requires(std::is_same_v<In, BF16>&&...) inline constexpr Kernel kKernelOf<Functor, BF16, In...> =
    Loop<OnTwins<Functor>, BF16Twins, Instead<In, BF16Twins>...>::kKernel;
#endif

struct Unchanged {
  template <class V>
  static HWY_INLINE V apply(V value) {
    return value;
  }
};

}  // namespace foothill::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
