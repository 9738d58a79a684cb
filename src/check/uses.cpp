#include "check/uses.h"

namespace foothill::check {
namespace {

// So few are quicker to try than to index, and the latest conflict makes the clearest report.
constexpr int kLatestTriedFirst = 16;

}  // namespace

void Uses::add(Use use) {
  uint64_t& number = numbers_[{use.access.bytes, use.access.writes}];
  byNumber_.emplace_hint(byNumber_.end(), ++added_, std::move(use));
  byNumber_.erase(std::exchange(number, added_));
}

void Uses::forgetUpTo(uint64_t position) {
  for (auto first = byNumber_.begin(); first != byNumber_.end() && first->second.position <= position;) {
    numbers_.erase({first->second.access.bytes, first->second.access.writes});
    first = byNumber_.erase(first);
  }
  if (index_.added > 2 * byNumber_.size()) index_ = {};
}

void Uses::updateIndex() const {
  for (auto entry = byNumber_.upper_bound(index_.coversUpTo); entry != byNumber_.end(); ++entry, ++index_.added) {
    const Access& access = entry->second.access;
    (access.writes ? index_.writes : index_.reads).add(access.bytes, entry->first);
  }
  index_.coversUpTo = added_;
}

const Use* Uses::conflictWith(const Access& access, uint64_t position, const Filter& filter) const {
  const auto conflicts = [&](const Use& use) {
    return use.position > position && (access.writes || use.access.writes) &&
           intersect(access.bytes, use.access.bytes) && (!filter || filter(use));
  };
  auto latest = byNumber_.rbegin();
  for (int tried = 0; tried < kLatestTriedFirst; ++tried, ++latest) {
    if (latest == byNumber_.rend() || latest->second.position <= position) return nullptr;
    if (conflicts(latest->second)) return &latest->second;
  }
  updateIndex();
  const Use* found = nullptr;
  const FootprintIndex::Visit take = [&](uint64_t number) {
    const auto entry = byNumber_.find(number);
    if (entry != byNumber_.end() && conflicts(entry->second)) found = &entry->second;
    return found != nullptr;
  };
  if (!index_.writes.anyNear(access.bytes, take) && access.writes) index_.reads.anyNear(access.bytes, take);
  return found;
}

}  // namespace foothill::check
