#pragma once

#include "ops/common/definition.h"

// The parameters of the operators that have many, or several versions.
namespace foothill::ops {

struct GroupedGating {
  Input x;
  OptionalInput bias;
  OptionalInput inputIds;
  OptionalInput tid2eid;
  int64_t k;
  int64_t kGroup;
  int64_t groupCount;
  int64_t groupSelectMode;
  int64_t renorm;
  int64_t normType;
  bool outFlag;
  double routedScalingFactor;
  double eps;
  Output yOut;
  Output expertIdxOut;
  OptionalOutput normOut;
};

struct SoftmaxGating {
  Input x;
  OptionalInput finished;
  int64_t k;
  int64_t renorm = 0;
  bool outputSoftmaxResultFlag = false;
  Output yOut;
  Output expertIdxOut;
  OptionalOutput rowIdxOut;
  OptionalOutput softmaxResultOut;
};

struct InitRouting {
  Input x;
  Input expertIdx;
  OptionalInput scale;
  OptionalInput offset;
  int64_t activeNum;
  int64_t expertCapacity;
  int64_t expertNum;
  int64_t dropPadMode;
  int64_t expertTokensCountOrCumsumFlag = 0;
  bool expertTokensBeforeCapacityFlag = false;
  int64_t expertTokensNumType = 0;
  bool expertTokensNumFlag = false;
  int64_t quantMode = -1;
  OptionalIntArray activeExpertRange;
  int64_t rowIdxType = 0;
  Output expandedXOut;
  Output expandedRowIdxOut;
  OptionalOutput expertTokensCountOrCumsumOut;
  OptionalOutput expertTokensBeforeCapacityOut;
  OptionalOutput expandedScaleOut;  // or dynamicQuantScaleOut
};

struct FinalizeRouting {
  Input expandedX;
  Input expandedRowIdx;
  OptionalInput x1;
  OptionalInput x2;
  OptionalInput bias;
  OptionalInput scales;
  OptionalInput expertIdx;  // or expandedExpertIdx
  OptionalInput x;
  OptionalInput alpha1;
  OptionalInput alpha2;
  OptionalInput v;
  int64_t dropPadMode = 0;
  OptionalIntArray zeroExpertRange;
  OptionalIntArray copyExpertRange;
  OptionalIntArray constantExpertRange;
  int64_t k = 1;
  Output out;
};

struct FeedForward {
  Input x;
  Input weight1;
  Input weight2;
  OptionalIntArray expertTokens;
  OptionalInput bias1;
  OptionalInput bias2;
  OptionalInput scale;
  OptionalInput offset;
  OptionalInput deqScale1;
  OptionalInput deqScale2;
  OptionalInput antiquantScale1;
  OptionalInput antiquantScale2;
  OptionalInput antiquantOffset1;
  OptionalInput antiquantOffset2;
  Text activation;
  int64_t innerPrecise;
  bool tokensIndexFlag;
  Output y;
};

}  // namespace foothill::ops
