#include <algorithm>
#include <bit>
#include <numeric>

#include "kernels/cpu/prefetch.h"
#include "kernels/cpu/sort/ranking.h"

namespace foothill::kernels::cpu {
namespace {

// Up to this many entries, counting those before each one beats any sort, since it has no branch to mispredict.
constexpr int64_t kCountingUpTo = 48;
// Fewer would not repay a larger table of digits, and more outgrow the cache, which then cannot take so many streams.
constexpr int64_t kWideDigitsFrom = 4096;
constexpr int64_t kWideDigitsUpTo = 1 << 18;

void placeByCounting(const RankEntry* from, RankEntry* to, int64_t count) {
  for (int64_t at = 0; at < count; ++at) {
    const int64_t key = from[at].key;
    int64_t before = 0;
    for (int64_t other = 0; other < at; ++other) before += from[other].key <= key ? 1 : 0;
    for (int64_t other = at + 1; other < count; ++other) before += from[other].key < key ? 1 : 0;
    to[before] = from[at];
  }
}

// A radix sort by the bits from `lowest` up to `end` of each key less the least. Returns where the result lies.
template <int kMostDigitBits>
RankEntry* sortByBits(RankEntry* from, RankEntry* to, int64_t count, int lowest, int end, uint64_t least) {
  const int passes = (end - lowest + kMostDigitBits - 1) / kMostDigitBits, width = (end - lowest + passes - 1) / passes;
  const size_t digits = size_t{1} << width;
  const auto digit = [=](const RankEntry& entry, int shift) {
    return (static_cast<uint64_t>(entry.key) - least) >> shift & (digits - 1);
  };
  // Each pass counts the digits of the next.
  int64_t counts[1 << kMostDigitBits], next[1 << kMostDigitBits];
  std::fill_n(counts, digits, 0);
  for (int64_t at = 0; at < count; ++at) ++counts[digit(from[at], lowest)];
  for (int shift = lowest; shift < end; shift += width, std::swap(from, to)) {
    std::exclusive_scan(counts, counts + digits, next, int64_t{0});
    std::fill_n(counts, digits, 0);
    const int later = shift + width < end ? shift + width : lowest;
    for (int64_t at = 0; at < count; ++at) {
      const RankEntry entry = from[at];
      RankEntry* const place = to + next[digit(entry, shift)]++;
      // The hardware does not follow so many streams.
      __builtin_prefetch(reinterpret_cast<std::byte*>(place) + kCacheLine, 1);
      *place = entry;
      ++counts[digit(entry, later)];
    }
  }
  return from;
}

// Of long keys, the upper bits most often tell nearly all entries apart. So those are sorted first, and then each run
// that they leave tied.
RankEntry* sortFromTheTop(RankEntry* from, RankEntry* spare, int64_t count) {
  if (count <= kCountingUpTo) {
    placeByCounting(from, spare, count);
    return spare;
  }
  uint64_t varying = 0;
  int64_t low = from[0].key, high = low;
  for (int64_t at = 0; at < count; ++at) {
    varying |= static_cast<uint64_t>(from[at].key ^ from[0].key);
    low = std::min(low, from[at].key);
    high = std::max(high, from[at].key);
  }
  if (varying == 0) return from;
  const auto least = static_cast<uint64_t>(low);
  const auto highest = static_cast<int>(std::bit_width(static_cast<uint64_t>(high) - least));
  const int lowest =
      highest > 32 ? std::max(0, highest - static_cast<int>(std::bit_width(16 * static_cast<uint64_t>(count)))) : 0;
  const auto sort = count >= kWideDigitsFrom && count <= kWideDigitsUpTo ? sortByBits<11> : sortByBits<8>;
  RankEntry* const sorted = sort(from, spare, count, std::max(lowest, std::countr_zero(varying)), highest, least);
  spare = sorted == from ? spare : from;
  for (int64_t begin = 0, end = 0; lowest > 0 && begin < count; begin = end) {
    const auto upper = [&](int64_t at) { return (static_cast<uint64_t>(sorted[at].key) - least) >> lowest; };
    while (end < count && upper(end) == upper(begin)) ++end;
    if (end - begin == 1) continue;
    const RankEntry* const run = sortFromTheTop(sorted + begin, spare, end - begin);
    if (run == spare) std::copy_n(run, end - begin, sorted + begin);
  }
  return sorted;
}

}  // namespace

const RankEntry* sortEntries(RankEntry* entries, int64_t count) {
  return sortFromTheTop(entries, entries + count, count);
}

void keepLeastEntries(RankEntry* entries, int64_t count, int64_t kept, bool ordered) {
  std::nth_element(entries, entries + kept - 1, entries + count);
  if (ordered) std::sort(entries, entries + kept - 1);
}

}  // namespace foothill::kernels::cpu
