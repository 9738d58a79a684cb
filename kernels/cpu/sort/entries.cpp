#include <algorithm>
#include <array>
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

}  // namespace

const RankEntry* sortEntries(RankEntry* entries, int64_t count, int keyBytes) {
  RankEntry* from = entries;
  RankEntry* to = entries + count;
  if (count <= kCountingUpTo) {
    placeByCounting(from, to, count);
    return to;
  }
  uint64_t varying = 0;
  for (int64_t at = 0; at < count; ++at) varying |= static_cast<uint64_t>(from[at].key ^ from[0].key);
  // A radix sort, from the lowest byte up.
  for (int byte = 0; byte < keyBytes; ++byte) {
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

void keepLeastEntries(RankEntry* entries, int64_t count, int64_t kept, bool ordered) {
  std::nth_element(entries, entries + kept - 1, entries + count);
  if (ordered) std::sort(entries, entries + kept - 1);
}

}  // namespace foothill::kernels::cpu
