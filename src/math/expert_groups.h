#pragma once

#include "ir/graph.h"

namespace foothill {

// Each token's experts lie in `count` equal groups. A group's merit is the sum of its `summed` greatest.
struct ExpertGroups {
  int64_t count;
  int64_t kept;
  int64_t summed;
};

// The merits [tokens, experts], with `fill` outside each token's best groups. Among equals, the first groups stay.
Value withinBestGroups(Value merits, const ExpertGroups& groups, double fill);

}  // namespace foothill
