#pragma once

#include <vector>

#include "ir/values.h"

namespace foothill {

// The forms in which a call is offered to a backend. A decline does not say which node caused it, so kinds of composite
// are expanded one at a time, then in pairs, and so on.
class Offers {
 public:
  // The kinds to expand in the next graph.
  const NodeKinds& expanded() const { return expanded_; }
  // Moves on from a graph that was declined. False if no other form is left.
  bool followDeclined(const FoothillGraph& graph);

 private:
  NodeKinds expanded_;
  std::vector<NodeKinds> alternatives_;
  size_t taken_ = 0;
};

}  // namespace foothill
