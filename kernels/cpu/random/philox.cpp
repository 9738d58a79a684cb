#include "kernels/cpu/random/philox.h"

#include <algorithm>
#include <cstring>

#include "kernels/cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/random/philox.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace foothill::kernels::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Each word of a counter has the lower half of a 64-bit lane, whose upper half is never read.
HWY_INLINE void philoxBatch(uint32_t (&batch)[kPhiloxBatch], int64_t begin, uint64_t seed, uint64_t offset) {
  const hn::ScalableTag<uint64_t> d;
  using Words = hn::Vec<decltype(d)>;
  constexpr int kLanes = hn::MaxLanes(d), kTogether = kLanes > 4 ? 4 : 2;
  const auto times = [d](Words words, uint32_t factor) HWY_ATTR {
#if HWY_TARGET == HWY_SCALAR
    return hn::Set(d, (hn::GetLane(words) & 0xFFFFFFFF) * factor);
#else
    const hn::Repartition<uint32_t, hn::ScalableTag<uint64_t>> halves;
    return hn::BitCast(d, hn::MulEven(hn::BitCast(halves, words), hn::Set(halves, factor)));
#endif
  };
  for (int first = 0; first < kPhiloxBatch / 4; first += kTogether * kLanes) {
    Words state[kTogether][4];
#pragma GCC unroll 4
    for (int group = 0; group < kTogether; ++group) {
      state[group][0] = hn::Add(hn::Iota(d, 0), hn::Set(d, begin / 4 + first + group * kLanes));
      state[group][1] = hn::Set(d, begin / 4 >> 32);
      state[group][2] = hn::Set(d, offset);
      state[group][3] = hn::Set(d, offset >> 32);
    }
    Words lowKey = hn::Set(d, seed), highKey = hn::Set(d, seed >> 32);
    for (int round = 0; round < 10; ++round) {
#pragma GCC unroll 4
      for (auto& words : state) {
        const Words low = times(words[0], 0xD2511F53), high = times(words[2], 0xCD9E8D57);
        words[0] = hn::Xor3(hn::ShiftRight<32>(high), words[1], lowKey);
        words[2] = hn::Xor3(hn::ShiftRight<32>(low), words[3], highKey);
        words[1] = high;
        words[3] = low;
      }
      lowKey = hn::Add(lowKey, hn::Set(d, 0x9E3779B9));
      highKey = hn::Add(highKey, hn::Set(d, 0xBB67AE85));
    }
#pragma GCC unroll 4
    for (int group = 0; group < kTogether; ++group) {
      const auto pair = [&](int word) HWY_ATTR {
        return hn::OrAnd(hn::ShiftLeft<32>(state[group][word + 1]), state[group][word], hn::Set(d, 0xFFFFFFFF));
      };
      HWY_ALIGN uint64_t pairs[2 * kLanes];
      hn::StoreInterleaved2(pair(0), pair(2), d, pairs);
      std::memcpy(batch + 4 * (first + group * kLanes), pairs, sizeof pairs);
    }
  }
}

void philoxBatches(std::byte* words, int64_t begin, int64_t end, uint64_t seed, uint64_t offset) {
  for (; begin < end; begin += kPhiloxBatch) {
    uint32_t batch[kPhiloxBatch];
    philoxBatch(batch, begin, seed, offset);
    std::memcpy(words + begin * sizeof(uint32_t), batch, std::min(kPhiloxBatch, end - begin) * sizeof(uint32_t));
  }
}

void maskBatches(std::byte* mask, int64_t begin, int64_t end, uint64_t seed, uint64_t offset, int32_t limit) {
  constexpr uint64_t kLowBitsToTopByte = 0x0102040810204080;
  for (; begin < end; begin += kPhiloxBatch) {
    uint32_t batch[kPhiloxBatch];
    philoxBatch(batch, begin, seed, offset);
    uint8_t below[kPhiloxBatch];
    for (int at = 0; at < kPhiloxBatch; ++at) below[at] = static_cast<int32_t>(batch[at] >> 8) < limit ? 1 : 0;
    for (int at = 0; at < kPhiloxBatch; at += 8) {
      uint64_t eight = 0;
      std::memcpy(&eight, below + at, sizeof eight);
      *mask++ = static_cast<std::byte>(eight * kLowBitsToTopByte >> 56);
    }
  }
}

}  // namespace foothill::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::kernels::cpu {

void philox(std::byte* words, int64_t begin, int64_t end, uint64_t seed, uint64_t offset) {
  FOOTHILL_DISPATCH(philoxBatches)(words, begin, end, seed, offset);
}

void philoxMask(std::byte* mask, int64_t begin, int64_t end, uint64_t seed, uint64_t offset, int32_t limit) {
  FOOTHILL_DISPATCH(maskBatches)(mask, begin, end, seed, offset, limit);
}

}  // namespace foothill::kernels::cpu
#endif
