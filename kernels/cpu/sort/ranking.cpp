#include "kernels/cpu/sort/ranking.h"

#include <limits>

#include "kernels/cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/sort/ranking.cpp"
#include <hwy/foreach_target.h>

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

template <class Key>
void rankLine(const Ranking& ranking, const std::byte* line, std::byte* values, std::byte* indices,
              RankEntry* entries) {
  const LineKeys<Key> keys(ranking, line);
  const RankEntry* ordered = entries;
  if (ranking.kept == 1) {
    entries[0] = leastEntry(keys, ranking.length);
  } else if (ranking.selects()) {
    selectEntries(ranking, keys, entries);
  } else {
    for (int64_t place = 0; place < ranking.length; ++place) entries[place] = {keys.at(place), place};
    ordered = sortEntries(entries, ranking.length, sizeof(Key));
  }
  for (int64_t rank = 0; rank < ranking.kept; ++rank) {
    setElement(values, rank, elementAt<Key>(line, ordered[rank].place));
    setElement(indices, rank, ordered[rank].place);
  }
}

}  // namespace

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

int64_t Ranking::entryCount() const { return 2 * (selects() ? kept : length); }

}  // namespace foothill::kernels::cpu
#endif
