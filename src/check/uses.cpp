#include "check/uses.h"

#include <algorithm>
#include <bit>

namespace foothill::check {

Uses::Key Uses::keyOf(const Access& access) {
  return {static_cast<int>(std::bit_width(access.bytes.span())), access.bytes, access.writes};
}

void Uses::add(Use use) {
  std::list<Use> added;
  added.push_back(std::move(use));
  const auto [entry, isNew] = byPlace_.try_emplace(keyOf(added.front().access), added.begin());
  if (!isNew) inOrder_.erase(std::exchange(entry->second, added.begin()));
  inOrder_.splice(inOrder_.end(), added);
}

void Uses::forgetUpTo(uint64_t position) {
  for (; !inOrder_.empty() && inOrder_.front().position <= position; inOrder_.pop_front()) {
    byPlace_.erase(keyOf(inOrder_.front().access));
  }
}

std::vector<const Use*> Uses::conflictsWith(const Access& access, uint64_t position) const {
  std::vector<const Use*> found;
  if (inOrder_.empty() || inOrder_.back().position <= position) return found;
  for (auto entry = byPlace_.begin(); entry != byPlace_.end();) {
    const int sizeClass = std::get<int>(entry->first);
    const uint64_t longest = UINT64_MAX >> (64 - sizeClass);
    const Footprint lowest{access.bytes.begin - std::min(access.bytes.begin, longest)};
    const auto last = byPlace_.lower_bound({sizeClass, Footprint{access.bytes.end}, false});
    for (entry = byPlace_.lower_bound({sizeClass, lowest, false}); entry != last; ++entry) {
      const Use& use = *entry->second;
      const bool matters = use.position > position && (access.writes || use.access.writes);
      if (matters && intersect(access.bytes, use.access.bytes)) found.push_back(&use);
    }
    entry = byPlace_.lower_bound({sizeClass + 1, Footprint{}, false});
  }
  // Never by address, which changes from run to run.
  std::sort(found.begin(), found.end(), [](const Use* a, const Use* b) {
    return std::tuple(a->position, a->access.writes, std::string_view(a->access.name)) >
           std::tuple(b->position, b->access.writes, std::string_view(b->access.name));
  });
  return found;
}

}  // namespace foothill::check
