#include "check/queued_copies.h"

#include <algorithm>

namespace foothill::check {

void QueuedCopies::enqueued(const runtime::Lock& lock, int32_t stream, const runtime::Task& task, Site site) {
  if (task.as<FoothillCopy>() == nullptr && task.as<runtime::Fill>() == nullptr) return;
  Copy copy{site, accessesOf(task)};
  for (const Access& access : copy.accesses) {
    if (!timeline_.mayWaitForHost() && !mayBeCopying(access.bytes)) guard(lock, {access, site, stream, task.position});
  }
  byStream_[stream].emplace(task.position, std::move(copy));
}

void QueuedCopies::ended(const runtime::Lock& lock, int32_t stream, uint64_t position) {
  const auto queue = byStream_.find(stream);
  if (queue == byStream_.end()) return;
  const auto copy = queue->second.extract(position);
  if (queue->second.empty()) byStream_.erase(queue);
  if (copy.empty() || timeline_.isKnownOver(stream, position)) return;
  for (const Access& access : copy.mapped().accesses) guard(lock, {access, copy.mapped().site, stream, position});
}

void QueuedCopies::guard(const runtime::Lock& lock, const Use& use) {
  // The stream's next operator may use such memory.
  if (!runtime::inquiry::isSharedWithDevice(lock, use.access.bytes.begin, 1)) guards_.arm(use);
}

// A guard would catch the library itself. Only the first copy of each stream can be under way.
bool QueuedCopies::mayBeCopying(const Footprint& bytes) const {
  return std::any_of(byStream_.begin(), byStream_.end(), [&](const auto& queue) {
    const std::vector<Access>& accesses = queue.second.begin()->second.accesses;
    return std::any_of(accesses.begin(), accesses.end(),
                       [&](const Access& other) { return intersect(other.bytes, bytes); });
  });
}

}  // namespace foothill::check
