#include "ir/offers.h"

#include <algorithm>

namespace foothill {

bool Offers::followDeclined(const FoothillGraph& graph) {
  // Enough for every choice among four kinds. After that, all are expanded.
  constexpr size_t kMostAlternatives = 15;
  for (const FoothillNode& node : nodesOf(graph)) {
    if (!kNodeKinds[node.op].isComposite) continue;
    NodeKinds wider = expanded_;
    alternatives_.size() < kMostAlternatives ? wider.set(node.op) : wider.set();
    if (std::ranges::find(alternatives_, wider) == alternatives_.end()) alternatives_.push_back(wider);
  }
  if (taken_ == alternatives_.size()) return false;
  expanded_ = alternatives_[taken_++];
  return true;
}

}  // namespace foothill
