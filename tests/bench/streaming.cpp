#include "tests/bench/streaming.h"

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include <algorithm>
#include <array>

namespace foothill::bench {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<uint8_t, 64> kTag;
constexpr size_t kBlock = 256;
constexpr size_t kPrefetchDistance = 2048;
// A range this many times shorter than the longest, such as a broadcast row, stays in cache and is left out.
constexpr size_t kNegligible = 64;
constexpr size_t kLeastParallelBytes = size_t{1} << 20;

// A range, as so many bytes for each step of the loop.
struct Lane {
  uint8_t* start;
  size_t pace;
};

struct Loop {
  std::array<Lane, 4> reads;
  size_t readCount;
  Lane written;
  size_t steps;
};

Bytes aligned(Bytes range) {
  return range.subspan(std::min(range.size(), -reinterpret_cast<uintptr_t>(range.data()) % 64));
}

Loop planLoop(const Traffic& traffic) {
  size_t longest = traffic.written.size();
  for (const Bytes range : traffic.reads) longest = std::max(longest, range.size());
  size_t shortest = traffic.written.size();
  for (const Bytes range : traffic.reads) {
    if (range.size() * kNegligible >= longest) shortest = std::min(shortest, range.size());
  }
  Loop loop{.steps = shortest / kBlock};
  const auto laneOf = [&](Bytes range) {
    const size_t pace = range.size() / shortest * kBlock;
    loop.steps = std::min(loop.steps, aligned(range).size() / pace);
    return Lane{aligned(range).data(), pace};
  };
  loop.written = laneOf(traffic.written);
  for (const Bytes range : traffic.reads) {
    if (range.size() >= shortest) loop.reads.at(loop.readCount++) = laneOf(range);
  }
  return loop;
}

template <bool kNonTemporal, bool kPrefetch, bool kInPlace>
void runSteps(const Loop loop, size_t first, size_t last) {
  const size_t lanes = hn::Lanes(kTag);
  const auto load = [](const uint8_t* from) {
    if (kPrefetch) hwy::Prefetch(from + kPrefetchDistance);
    return hn::Load(kTag, from);
  };
  // Zero, though the compiler cannot know it and so must keep the loads.
  const auto nothing = hn::Set(kTag, static_cast<uint8_t>(loop.written.pace));
  for (size_t step = first; step < last; ++step) {
    auto sum = hn::Set(kTag, 1);
    for (size_t i = 0; i < loop.readCount; ++i) {
      const auto [start, pace] = loop.reads[i];
      for (size_t block = step * pace; block < (step + 1) * pace; block += kBlock) {
        for (size_t at = 0; at < kBlock; at += lanes) sum = hn::Xor(sum, load(start + block + at));
      }
    }
    const auto [start, pace] = loop.written;
    for (size_t block = step * pace; block < (step + 1) * pace; block += kBlock) {
      for (size_t at = 0; at < kBlock; at += lanes) {
        uint8_t* const to = start + block + at;
        const auto value = kInPlace ? hn::Or(load(to), hn::And(sum, nothing)) : sum;
        kNonTemporal ? hn::Stream(value, kTag, to) : hn::Store(value, kTag, to);
      }
    }
  }
  if (kNonTemporal) hwy::FlushStream();
}

template <bool kInPlace>
auto stepsFor(LoopStyle style) {
  if (style.nonTemporal) return style.prefetch ? runSteps<true, true, kInPlace> : runSteps<true, false, kInPlace>;
  return style.prefetch ? runSteps<false, true, kInPlace> : runSteps<false, false, kInPlace>;
}

}  // namespace

size_t Traffic::total() const {
  size_t bytes = written.size() * (inPlace ? 2 : 1);
  for (const Bytes range : reads) bytes += range.size();
  return bytes;
}

void stream(const Traffic& traffic, LoopStyle style, int threads) {
  const Loop loop = planLoop(traffic);
  const auto run = traffic.inPlace ? stepsFor<true>(style) : stepsFor<false>(style);
  if (threads == 1 || traffic.total() < kLeastParallelBytes) return run(loop, 0, loop.steps);
#pragma omp parallel for num_threads(threads)
  for (int part = 0; part < threads; ++part) run(loop, loop.steps * part / threads, loop.steps * (part + 1) / threads);
}

}  // namespace foothill::bench
