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

// Loops of a fixed length over a word of each counter, which the compiler turns into this target's vectors.
HWY_INLINE void philoxBatch(uint32_t (&batch)[kPhiloxBatch], int64_t begin, uint64_t seed, uint64_t offset) {
  constexpr int kCounters = kPhiloxBatch / 4;
  uint32_t state[4][kCounters];
  for (int lane = 0; lane < kCounters; ++lane) {
    state[0][lane] = static_cast<uint32_t>(begin / 4) + lane;
    state[1][lane] = static_cast<uint32_t>(begin / 4 >> 32);
    state[2][lane] = static_cast<uint32_t>(offset);
    state[3][lane] = static_cast<uint32_t>(offset >> 32);
  }
  auto lowKey = static_cast<uint32_t>(seed);
  auto highKey = static_cast<uint32_t>(seed >> 32);
  for (int round = 0; round < 10; ++round, lowKey += 0x9E3779B9, highKey += 0xBB67AE85) {
    for (int lane = 0; lane < kCounters; ++lane) {
      const uint64_t first = uint64_t{0xD2511F53} * state[0][lane];
      const uint64_t second = uint64_t{0xCD9E8D57} * state[2][lane];
      state[0][lane] = static_cast<uint32_t>(second >> 32) ^ state[1][lane] ^ lowKey;
      state[2][lane] = static_cast<uint32_t>(first >> 32) ^ state[3][lane] ^ highKey;
      state[1][lane] = static_cast<uint32_t>(second);
      state[3][lane] = static_cast<uint32_t>(first);
    }
  }
  for (int lane = 0; lane < kCounters; ++lane) {
    batch[size_t{4} * lane] = state[0][lane];
    batch[size_t{4} * lane + 1] = state[1][lane];
    batch[size_t{4} * lane + 2] = state[2][lane];
    batch[size_t{4} * lane + 3] = state[3][lane];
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
