#include "kernels/cpu/sort/ranking.h"

#include <bit>
#include <limits>

#include "kernels/cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/sort/ranking.cpp"
#include <hwy/foreach_target.h>
#include <numeric>

#include "kernels/cpu/reduce/elements-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::kernels::cpu::HWY_NAMESPACE {
namespace {

// The keys of a line whose elements are as wide as the signed integer Key.
template <class Key>
class LineKeys {
 public:
  LineKeys(const Ranking& ranking, const std::byte* line)
      : line_(line),
        length_(ranking.length),
        flip_(static_cast<Key>(ranking.flip)),
        infinity_(static_cast<Key>(ranking.infinity)),
        nan_(ranking.nanFirst ? std::numeric_limits<Key>::min() : kMagnitude) {}

  HWY_INLINE Key at(int64_t place) const {
    const Key bits = elementAt<Key>(line_, place);
    if (infinity_ == 0) return static_cast<Key>(bits ^ flip_);
    const int64_t magnitude = bits & kMagnitude;
    const int64_t sign = bits < 0 ? -1 : 0;
    return magnitude > infinity_ ? nan_ : static_cast<Key>(((magnitude ^ sign) - sign) ^ flip_);
  }

  // The first place from `place` on whose key is below `bound`, or the line's length.
  HWY_INLINE int64_t nextBelow(Key bound, int64_t place) const {
    const hn::ScalableTag<Key> d;
    for (; place + kLanesOf<Key> <= length_; place += kLanesOf<Key>) {
      const auto below = hn::Lt(keysOf(vectorAt<Key>(line_, place)), hn::Set(d, bound));
      if (!hn::AllFalse(d, below)) return place + hn::FindFirstTrue(d, below);
    }
    while (place < length_ && at(place) >= bound) ++place;
    return place;
  }

  // Of the first `count` elements, up to 64, in the widest vectors that they fill.
  template <class D>
  HWY_INLINE RankEntry leastOfFirst(D d, int64_t count) const {
    constexpr int64_t kLanes = hn::MaxLanes(D());
    if constexpr (kLanes > 1) {
      if (count < kLanes) return leastOfFirst(hn::Half<D>(), count);
    }
    const auto keysAt = [&](int64_t place) HWY_ATTR { return keysOf(vectorAt<Key, D>(line_, place)); };
    const int64_t last = count - kLanes;
    auto least = keysAt(last);
    for (int64_t place = 0; place < last; place += kLanes) least = hn::Min(least, keysAt(place));
    least = hn::MinOfLanes(d, least);
    uint64_t found = 0;
    for (int64_t next = 0; next < count; next += kLanes) {
      const int64_t place = std::min(next, last);
      uint8_t bits[8] = {};
      hn::StoreMaskBits(d, hn::Eq(keysAt(place), least), bits);
      found |= (uint64_t{bits[1]} << 8 | bits[0]) << place;
    }
    return {hn::GetLane(least), std::countr_zero(found)};
  }

  HWY_INLINE void writeAll(Key* keys) const {
    int64_t place = 0;
    for (; place + kLanesOf<Key> <= length_; place += kLanesOf<Key>) {
      hn::Store(keysOf(vectorAt<Key>(line_, place)), hn::ScalableTag<Key>(), keys + place);
    }
    for (; place < length_; ++place) keys[place] = at(place);
  }

 private:
  static constexpr Key kMagnitude = std::numeric_limits<Key>::max();

  template <class V>
  HWY_INLINE V keysOf(V bits) const {
    if (infinity_ == 0) return hn::Xor(bits, splatLike(bits, flip_));
    const V magnitude = hn::And(bits, splatLike(bits, kMagnitude));
    const V sign = hn::BroadcastSignBit(bits);
    const V number = hn::Xor(hn::Sub(hn::Xor(magnitude, sign), sign), splatLike(bits, flip_));
    return hn::IfThenElse(hn::Gt(magnitude, splatLike(bits, infinity_)), splatLike(bits, nan_), number);
  }

  const std::byte* line_;
  int64_t length_;
  Key flip_;
  Key infinity_;
  Key nan_;
};

template <class Key>
HWY_INLINE RankEntry leastEntry(const LineKeys<Key>& keys, int64_t length) {
  // So early in a line, the lead changes too often for skipping to pay.
  constexpr int64_t kOneByOne = 32;
  RankEntry least{keys.at(0), 0};
  int64_t place = 1;
  if constexpr (sizeof(Key) >= 4) {
    place = std::min<int64_t>(length, 64);
    least = keys.leastOfFirst(hn::ScalableTag<Key>(), place);
  }
  for (; place < length && place < kOneByOne; ++place) {
    const int64_t key = keys.at(place);  // NOLINT(bugprone-signed-char-misuse): I8 is a number
    least.place += (place - least.place) & -static_cast<int64_t>(key < least.key);
    least.key = key < least.key ? key : least.key;
  }
  for (; (place = keys.nextBelow(static_cast<Key>(least.key), place)) < length; ++place) {
    least = {keys.at(place), place};
  }
  return least;
}

// Gathers the elements that beat the last one kept so far, and thins them out whenever there is no more room.
template <class Key>
HWY_INLINE void selectEntries(const Ranking& ranking, const LineKeys<Key>& keys, RankEntry* entries) {
  const int64_t room = ranking.entryCount();
  int64_t count = 0;
  for (; count < room; ++count) entries[count] = {keys.at(count), count};
  for (int64_t place = room; place < ranking.length;) {
    keepLeastEntries(entries, count, ranking.kept, false);
    count = ranking.kept;
    const auto bound = static_cast<Key>(entries[count - 1].key);
    for (; count < room && (place = keys.nextBelow(bound, place)) < ranking.length; ++place) {
      entries[count++] = {keys.at(place), place};
    }
  }
  keepLeastEntries(entries, count, ranking.kept, true);
}

// So few are kept in order as they come.
template <class Key>
HWY_INLINE void selectFewEntries(const Ranking& ranking, const LineKeys<Key>& keys, RankEntry* entries) {
  const auto insert = [&](int64_t end, int64_t place) HWY_ATTR {
    const RankEntry entry{keys.at(place), place};
    for (; end > 0 && entry.key < entries[end - 1].key; --end) entries[end] = entries[end - 1];
    entries[end] = entry;
  };
  const int64_t last = ranking.kept - 1;
  int64_t place = 0;
  for (; place <= last; ++place) insert(place, place);
  for (; (place = keys.nextBelow(static_cast<Key>(entries[last].key), place)) < ranking.length; ++place) {
    insert(last, place);
  }
}

// Halves the range of keys that holds the rank, until one element or one key is left in it.
template <class Key>
int64_t findRank(const Ranking& ranking, const std::byte* line, int64_t rank, std::byte* room) {
  const hn::ScalableTag<Key> d;
  auto* const keys = reinterpret_cast<Key*>(room);
  const int64_t padded = (ranking.length + kLanesOf<Key> - 1) & -kLanesOf<Key>;
  LineKeys<Key>(ranking, line).writeAll(keys);
  std::fill(keys + ranking.length, keys + padded, std::numeric_limits<Key>::max());
  Key low = std::numeric_limits<Key>::min(), high = std::numeric_limits<Key>::max();
  int64_t before = 0;
  for (int64_t through = ranking.length; low < high && through - before > 1;) {
    const Key middle = std::midpoint(high, low);
    int64_t below = 0;
    for (int64_t at = 0; at < padded; at += kLanesOf<Key>) {
      below += static_cast<int64_t>(hn::CountTrue(d, hn::Lt(hn::Load(d, keys + at), hn::Set(d, middle))));
    }
    if (below <= rank) {
      low = middle;
      before = below;
    } else {
      high = static_cast<Key>(middle - 1);
      through = below;
    }
  }
  for (int64_t at = 0;; at += kLanesOf<Key>) {
    const auto some = hn::Load(d, keys + at);
    if (hn::AllTrue(d, hn::Or(hn::Lt(some, hn::Set(d, low)), hn::Gt(some, hn::Set(d, high))))) continue;
    for (int64_t place = at; place < at + kLanesOf<Key>; ++place) {
      if (keys[place] >= low && keys[place] <= high && before++ == rank) return place;
    }
  }
}

template <class Key>
void rankLine(const Ranking& ranking, const std::byte* line, std::byte* values, std::byte* indices,
              RankEntry* entries) {
  constexpr int64_t kFewKept = 16;
  const LineKeys<Key> keys(ranking, line);
  const RankEntry* ordered = entries;
  if (ranking.kept == 1) {
    entries[0] = leastEntry(keys, ranking.length);
  } else if (ranking.selects() && ranking.kept <= kFewKept) {
    selectFewEntries(ranking, keys, entries);
  } else if (ranking.selects()) {
    selectEntries(ranking, keys, entries);
  } else {
    for (int64_t place = 0; place < ranking.length; ++place) entries[place] = {keys.at(place), place};
    ordered = sortEntries(entries, ranking.length);
  }
  for (int64_t rank = 0; rank < ranking.kept; ++rank) {
    // An integer follows from its key, which saves a visit to a random place.
    setElement(values, rank,
               ranking.infinity == 0 ? static_cast<Key>(ordered[rank].key ^ ranking.flip)
                                     : elementAt<Key>(line, ordered[rank].place));
    setElement(indices, rank, ordered[rank].place);
  }
}

}  // namespace

int64_t findRankBySize(const Ranking& ranking, const std::byte* line, int size, int64_t rank, std::byte* room) {
  if (size <= 2) return (size == 1 ? findRank<int8_t> : findRank<int16_t>)(ranking, line, rank, room);
  return (size == 4 ? findRank<int32_t> : findRank<int64_t>)(ranking, line, rank, room);
}

decltype(Ranking::kernel) findRanking(int size) {
  if (size <= 2) return size == 1 ? &rankLine<int8_t> : &rankLine<int16_t>;
  return size == 4 ? &rankLine<int32_t> : &rankLine<int64_t>;
}

}  // namespace foothill::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::kernels::cpu {
namespace {

int64_t infinityBits(DType dtype) {
  switch (dtype) {
    case DType::kF16:
      return 0x7C00;
    case DType::kBF16:
      return 0x7F80;
    case DType::kF32:
      return 0x7F800000;
    case DType::kF64:
      return 0x7FF0000000000000;
    default:
      return 0;
  }
}

}  // namespace

Ranking::Ranking(DType dtype, bool descending, bool nanFirst, int64_t length, int64_t kept)
    : length(length),
      kept(kept),
      flip(descending ? -1 : 0),
      infinity(infinityBits(dtype)),
      nanFirst(nanFirst),
      kernel(FOOTHILL_DISPATCH(findRanking)(sizeOf(dtype))) {
  if (dtype == DType::kU8 || kLargeUnsigned.contains(dtype)) flip ^= INT64_MIN >> (64 - 8 * sizeOf(dtype));
}

int64_t Ranking::placeOfRank(const std::byte* line, int size, int64_t rank, std::byte* room) const {
  return FOOTHILL_DISPATCH(findRankBySize)(*this, line, size, rank, room);
}

int64_t Ranking::entryCount() const { return 2 * (selects() ? kept : length); }

}  // namespace foothill::kernels::cpu
#endif
