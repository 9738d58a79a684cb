#pragma once

#include "ir/graph.h"

namespace foothill {

// As the node DeltaRule has them. None is empty.
struct DeltaRuleInputs {
  Value query;
  Value key;
  Value value;
  Value beta;
  Value decay;
  Value initial;
  Value ends;
};

enum class StatesAfter { kSequence = 0, kToken = 1 };

struct DeltaRuleResults {
  Value out;
  Value states;
};
DeltaRuleResults deltaRule(const DeltaRuleInputs& in, StatesAfter kept);

}  // namespace foothill
