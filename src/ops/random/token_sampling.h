#pragma once

#include "ops/common/definition.h"

namespace foothill::ops {

struct TokenSampling {
  Input logits;
  Input topK;
  Input topP;
  OptionalInput q;
  OptionalInput minPs;
  double eps;
  bool isNeedLogits;
  int64_t topKGuess;
  int64_t ksMax = 1024;
  bool inputIsLogits = true;
  bool isNeedSampleResult = false;
  Output logitsSelectIdx;
  OptionalOutput logitsTopKpSelect;
  OptionalOutput logitsIdx;
  OptionalOutput logitsSortMasked;
};

}  // namespace foothill::ops
