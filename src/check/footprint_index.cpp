#include "check/footprint_index.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace foothill::check {
namespace {

// A footprint as `length` bytes in a row, repeated at multiples of `period`. That is 0 if there are no repeats.
struct Repeats {
  uint64_t length = 1;
  uint64_t period = 0;
  decltype(Footprint::axes) outer = {};

  explicit Repeats(const Footprint& bytes) : outer(bytes.axes) {
    std::sort(outer.begin(), outer.end());
    for (Footprint::Axis& axis : outer) {
      if (axis.last > 0 && axis.step > length) {
        period = std::gcd(period, axis.step);
      } else {
        length += axis.step * axis.last;
        axis = {};
      }
    }
    std::sort(outer.begin(), outer.end());
  }
};

}  // namespace

auto FootprintIndex::Runs::firstEndingAfter(uint64_t place) const -> std::map<uint64_t, Run>::const_iterator {
  const auto after = byBegin_.upper_bound(place);
  return after != byBegin_.begin() && std::prev(after)->second.end > place ? std::prev(after) : after;
}

void FootprintIndex::Runs::assign(uint64_t begin, uint64_t end, uint64_t tag) {
  for (const uint64_t cut : {begin, end}) {
    const auto run = firstEndingAfter(cut);
    if (run == byBegin_.end() || run->first >= cut) continue;
    byBegin_.emplace(cut, run->second);
    byBegin_[run->first].end = cut;
  }
  byBegin_.erase(byBegin_.lower_bound(begin), byBegin_.lower_bound(end));
  byBegin_.emplace(begin, Run{end, tag});
}

bool FootprintIndex::Runs::anyWithin(uint64_t begin, uint64_t end, const Visit& visit, uint64_t period,
                                     uint64_t length) const {
  for (auto run = firstEndingAfter(begin); run != byBegin_.end() && run->first < end;) {
    const uint64_t phase = period > length && run->first > begin ? (run->first - begin) % period : 0;
    const uint64_t nextRepeat = run->first - phase + period;
    if (period > length && phase >= length && run->second.end <= nextRepeat) {
      run = firstEndingAfter(nextRepeat);
    } else if (visit((run++)->second.tag)) {
      return true;
    }
  }
  return false;
}

void FootprintIndex::add(const Footprint& bytes, uint64_t tag) {
  const Repeats repeats(bytes);
  if (repeats.period == 0) return dense_.assign(bytes.begin, bytes.end, tag);
  // Repeats at irregular distances get a lattice to themselves.
  const bool isRegular = repeats.period > repeats.length;
  const uint64_t period = isRegular ? repeats.period : 1;
  const uint64_t phase = bytes.begin % period;
  const FoothillAddress base = bytes.begin - phase;
  const Footprint lattice =
      isRegular ? Footprint{base, base + bytes.span() - repeats.length + 2 * period, repeats.outer} : bytes;
  lattices_[{static_cast<int>(std::bit_width(lattice.span())), lattice, period}].assign(
      phase, phase + (isRegular ? repeats.length : 1), tag);
}

bool FootprintIndex::anyNear(const Footprint& bytes, const Visit& visit) const {
  const Repeats repeats(bytes);
  if (dense_.anyWithin(bytes.begin, bytes.end, visit, repeats.period, repeats.length)) return true;

  const auto anyOnLattice = [&](const Runs& runs, uint64_t period) {
    uint64_t spread = 1;  // of the footprint's bytes, taken modulo the period
    for (const Footprint::Axis& axis : bytes.axes) spread += axis.step % period != 0 ? axis.step * axis.last : 0;
    if (spread >= period) return runs.anyWithin(0, UINT64_MAX, visit);
    const uint64_t phase = bytes.begin % period;
    return runs.anyWithin(phase, phase + spread, visit) ||
           runs.anyWithin(phase + period, phase + period + spread, visit) ||
           (phase + spread > period && runs.anyWithin(0, phase + spread - period, visit));
  };
  for (auto entry = lattices_.begin(); entry != lattices_.end();) {
    const int sizeClass = std::get<int>(entry->first);
    const uint64_t longest = UINT64_MAX >> (64 - sizeClass);
    const auto last = lattices_.lower_bound({sizeClass, Footprint{bytes.end}, 0});
    for (entry = lattices_.lower_bound({sizeClass, Footprint{bytes.begin - std::min(bytes.begin, longest)}, 0});
         entry != last; ++entry) {
      const auto& [ignored, lattice, period] = entry->first;
      if (lattice.end > bytes.begin && anyOnLattice(entry->second, period)) return true;
    }
    entry = lattices_.lower_bound({sizeClass + 1, Footprint{}, 0});
  }
  return false;
}

}  // namespace foothill::check
