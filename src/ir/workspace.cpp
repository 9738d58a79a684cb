#include "ir/workspace.h"

#include <algorithm>
#include <map>
#include <queue>
#include <vector>

#include "base/error.h"

namespace foothill {
namespace {

// First fit, in an address space that is open at the top.
class FreeRoom {
 public:
  uint64_t take(uint64_t bytes) {
    const auto hole = std::find_if(holes_.begin(), holes_.end(), [&](const auto& beginAndEnd) {
      return beginAndEnd.second - beginAndEnd.first >= bytes;
    });
    if (hole == holes_.end()) return std::exchange(top_, top_ + bytes);
    const auto [begin, end] = *hole;
    holes_.erase(hole);
    if (begin + bytes < end) holes_.emplace(begin + bytes, end);
    return begin;
  }

  void giveBack(uint64_t begin, uint64_t end) {
    auto after = holes_.lower_bound(begin);
    if (after != holes_.end() && after->first == end) {
      end = after->second;
      after = holes_.erase(after);
    }
    if (after != holes_.begin() && std::prev(after)->second == begin) {
      begin = std::prev(after)->first;
      holes_.erase(std::prev(after));
    }
    if (end == top_) {
      top_ = begin;
    } else {
      holes_.emplace(begin, end);
    }
  }

 private:
  std::map<uint64_t, uint64_t> holes_;
  uint64_t top_ = 0;
};

}  // namespace

uint64_t planWorkspace(std::span<const WorkspaceBuffer> buffers, uint64_t* offsets) {
  std::vector<size_t> byStart;
  for (size_t index = 0; index < buffers.size(); ++index) {
    offsets[index] = 0;
    if (buffers[index].bytes > 0) byStart.push_back(index);
  }
  std::sort(byStart.begin(), byStart.end(), [&](size_t a, size_t b) {
    return std::pair(buffers[a].firstNode, a) < std::pair(buffers[b].firstNode, b);
  });
  const auto endsLater = [&](size_t a, size_t b) { return buffers[a].lastNode > buffers[b].lastNode; };
  std::priority_queue<size_t, std::vector<size_t>, decltype(endsLater)> live(endsLater);

  FreeRoom room;
  uint64_t total = 0;
  for (const size_t index : byStart) {
    for (; !live.empty() && buffers[live.top()].lastNode < buffers[index].firstNode; live.pop()) {
      room.giveBack(offsets[live.top()], offsets[live.top()] + alignedWorkspace(buffers[live.top()].bytes));
    }
    offsets[index] = room.take(alignedWorkspace(buffers[index].bytes));
    live.push(index);
    total = std::max(total, offsets[index] + buffers[index].bytes);
    if (total > INT64_MAX - kWorkspaceAlignment) {
      fail(FOOTHILL_OUT_OF_MEMORY, "the workspace would need {} bytes or more, but its size must fit in 63 bits",
           total);
    }
  }
  return total == 0 ? 0 : total + kWorkspaceAlignment - 1;
}

}  // namespace foothill
