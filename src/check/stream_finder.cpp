#include "check/stream_finder.h"

#include <algorithm>
#include <bit>

namespace foothill::check {
namespace {

// So that a program which synchronises often finds its cells still there.
constexpr size_t kLeastSweep = 1024;

}  // namespace

void StreamFinder::add(const Access& access, int32_t stream, uint64_t position) {
  const Footprint& bytes = access.bytes;
  if (bytes.span() == 0) return;
  if (reads_.size() + writes_.size() > sweepAt_) {
    for (Cells* cells : {&reads_, &writes_}) std::erase_if(*cells, [&](const auto& entry) { return isStale(entry); });
    sweepAt_ = kLeastSweep + 2 * (reads_.size() + writes_.size());
  }
  const int level = std::min(63, static_cast<int>(std::bit_width(bytes.span() - 1)));
  for (uint64_t cell = bytes.begin >> level; cell <= (bytes.end - 1) >> level; ++cell) {
    uint64_t& last = (access.writes ? writes_ : reads_)[{level, cell, stream}];
    last = std::max(last, position);
  }
}

bool StreamFinder::collect(Cells& cells, const Footprint& bytes, size_t& stepsLeft, std::vector<int32_t>& streams) {
  for (auto entry = cells.begin(); entry != cells.end();) {
    const int level = std::get<0>(entry->first);
    const Cells::key_type last{level, (bytes.end - 1) >> level, INT32_MAX};
    for (entry = cells.lower_bound({level, bytes.begin >> level, INT32_MIN});
         entry != cells.end() && entry->first <= last;) {
      if (isStale(*entry)) {
        entry = cells.erase(entry);
        continue;
      }
      if (stepsLeft-- == 0) return false;
      streams.push_back(std::get<2>((entry++)->first));
    }
    entry = cells.lower_bound({level + 1, 0, INT32_MIN});
  }
  return true;
}

std::optional<std::vector<int32_t>> StreamFinder::near(const Access& access, size_t mostSteps) {
  std::vector<int32_t> streams;
  if (!collect(writes_, access.bytes, mostSteps, streams)) return {};
  if (access.writes && !collect(reads_, access.bytes, mostSteps, streams)) return {};
  std::sort(streams.begin(), streams.end());
  streams.erase(std::unique(streams.begin(), streams.end()), streams.end());
  return streams;
}

}  // namespace foothill::check
