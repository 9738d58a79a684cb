#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

#include "kernels/cpu/sort/ranking.h"

namespace foothill::kernels::cpu {
namespace {

// Up to this many entries, counting those before each one beats any sort, since it has no branch to mispredict.
constexpr int64_t kCountingUpTo = 48;

void placeByCounting(const RankEntry* from, RankEntry* to, int64_t count) {
  for (int64_t at = 0; at < count; ++at) {
    const int64_t key = from[at].key;
    int64_t before = 0;
    for (int64_t other = 0; other < at; ++other) before += from[other].key <= key ? 1 : 0;
    for (int64_t other = at + 1; other < count; ++other) before += from[other].key < key ? 1 : 0;
    to[before] = from[at];
  }
}

// A radix sort by the bytes from `lowest` up to `keyBytes`. Returns where the result lies.
RankEntry* sortByBytes(RankEntry* from, RankEntry* to, int64_t count, uint64_t varying, int lowest, int keyBytes) {
  for (int byte = lowest; byte < keyBytes; ++byte) {
    const int shift = 8 * byte;
    if ((varying >> shift & 0xFF) == 0) continue;
    const uint64_t sign = byte == keyBytes - 1 ? 0x80 : 0;
    const auto digit = [=](const RankEntry& entry) {
      return (static_cast<uint64_t>(entry.key) >> shift & 0xFF) ^ sign;
    };
    std::array<int64_t, 256> next{};
    for (int64_t at = 0; at < count; ++at) ++next[digit(from[at])];
    std::exclusive_scan(next.begin(), next.end(), next.begin(), int64_t{0});
    for (int64_t at = 0; at < count; ++at) to[next[digit(from[at])]++] = from[at];
    std::swap(from, to);
  }
  return from;
}

// Of long keys, the upper bytes most often tell nearly all entries apart. So those are sorted first, and then each run
// that they leave tied.
RankEntry* sortFromTheTop(RankEntry* from, RankEntry* spare, int64_t count, int keyBytes) {
  if (count <= kCountingUpTo) {
    placeByCounting(from, spare, count);
    return spare;
  }
  uint64_t varying = 0;
  for (int64_t at = 0; at < count; ++at) varying |= static_cast<uint64_t>(from[at].key ^ from[0].key);
  const auto bytesOf = [](uint64_t number) { return static_cast<int>(std::bit_width(number) + 7) / 8; };
  const int tied = std::min(bytesOf(varying), keyBytes) - bytesOf(8 * static_cast<uint64_t>(count));
  const int lowest = tied > 2 ? tied : 0;
  RankEntry* const sorted = sortByBytes(from, spare, count, varying, lowest, keyBytes);
  spare = sorted == from ? spare : from;
  for (int64_t begin = 0, end = 0; lowest > 0 && begin < count; begin = end) {
    while (end < count && (sorted[end].key ^ sorted[begin].key) >> 8 * lowest == 0) ++end;
    if (end - begin == 1) continue;
    const RankEntry* const run = sortFromTheTop(sorted + begin, spare, end - begin, keyBytes);
    if (run == spare) std::copy_n(run, end - begin, sorted + begin);
  }
  return sorted;
}

}  // namespace

const RankEntry* sortEntries(RankEntry* entries, int64_t count, int keyBytes) {
  return sortFromTheTop(entries, entries + count, count, keyBytes);
}

void keepLeastEntries(RankEntry* entries, int64_t count, int64_t kept, bool ordered) {
  std::nth_element(entries, entries + kept - 1, entries + count);
  if (ordered) std::sort(entries, entries + kept - 1);
}

}  // namespace foothill::kernels::cpu
