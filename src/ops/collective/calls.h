#pragma once

#include "ir/collectives.h"
#include "ops/common/definition.h"

namespace foothill::ops {

// A product of matrices, before or after a collective.
struct SharedProduct {
  Input x1;
  Input x2;
  OptionalInput bias;
  OptionalInput x3;
  OptionalInput x1Scale;  // or pertokenScale
  OptionalInput x2Scale;  // or dequantScale
  OptionalInput x1Offset;
  OptionalInput x2Offset;
  OptionalInput antiquantScale;
  OptionalInput antiquantOffset;
  OptionalInput commQuantScale1;
  OptionalInput commQuantScale2;
  OptionalInput quantScale;  // or commScale
  Ranks group;
  OptionalText reduceOp;
  OptionalText commMode;
  OptionalIntArray alltoAllAxes;
  int64_t blockSize = 0;
  int64_t gatherIndex = 0;
  int64_t commTurn = 0;
  int64_t streamMode = 0;
  int64_t groupSize = 0;
  int64_t antiquantGroupSize = 0;
  int64_t x1QuantMode = 0;
  int64_t x2QuantMode = 0;
  int64_t commQuantMode = 0;
  int64_t commQuantDtype = 0;
  int64_t x1QuantDtype = 0;
  bool transposeX1 = false;
  bool transposeX2 = false;
  Output output;
  OptionalOutput gatherOut;  // or alltoAllOut
  OptionalOutput amaxOut;
};

// The products of each rank's experts, before or after their rows travel, and that of a shared expert.
struct SharedGroupedProduct {
  Input gmmX;
  Input gmmWeight;
  OptionalInput gmmXScale;
  OptionalInput gmmWeightScale;
  OptionalInput sendCountsTensor;
  OptionalInput recvCountsTensor;
  OptionalInput mmX;
  OptionalInput mmWeight;
  OptionalInput mmXScale;
  OptionalInput mmWeightScale;
  OptionalInput commQuantScale;
  int64_t gmmXQuantMode = 0;
  int64_t gmmWeightQuantMode = 0;
  int64_t mmXQuantMode = 0;
  int64_t mmWeightQuantMode = 0;
  int64_t commQuantMode = 0;
  int64_t commQuantDtype = 0;
  int64_t groupSize = 0;
  Ranks group;
  OptionalText commMode;
  int64_t epWorldSize;
  IntArray sendCounts;
  IntArray recvCounts;
  bool transGmmWeight;
  bool transMmWeight;
  bool permuteOutFlag = false;
  Output gmmY;  // or y
  OptionalOutput mmY;
  OptionalOutput permuteOut;
};

struct TokenDispatch {
  Input x;
  Input expertIds;
  OptionalInput scales;
  OptionalInput xActiveMask;
  OptionalInput expertScales;
  OptionalInput elasticInfo;
  OptionalInput performanceInfo;
  Ranks groupEp;
  int64_t epWorldSize;
  int64_t epRankId;
  int64_t moeExpertNum;
  OptionalText groupTp;
  int64_t tpWorldSize;
  int64_t tpRankId;
  int64_t expertShardType;
  int64_t sharedExpertNum;
  int64_t sharedExpertRankNum;
  int64_t quantMode;
  int64_t globalBs;
  int64_t expertTokenNumsType;
  OptionalText commAlg;
  int64_t zeroExpertNum = 0;
  int64_t copyExpertNum = 0;
  int64_t constExpertNum = 0;
  Output expandX;                // or expandXOut
  OptionalOutput dynamicScales;  // or dynamicScalesOut
  Output expandIdx;              // or assistInfoForCombineOut
  Output expertTokenNums;        // or expertTokenNumsOut
  Output epRecvCounts;           // or epRecvCountsOut
  OptionalOutput tpRecvCounts;   // or tpRecvCountsOut
  OptionalOutput expandScales;   // or expandScalesOut
};

struct TokenReturn {
  Input expandX;
  Input expertIds;
  Input expandIdx;  // or assistInfoForCombine
  Input epSendCounts;
  Input expertScales;
  OptionalInput residualX;
  OptionalInput gamma;
  OptionalInput tpSendCounts;
  OptionalInput xActiveMask;
  OptionalInput activationScale;
  OptionalInput weightScale;
  OptionalInput groupList;
  OptionalInput expandScales;
  OptionalInput sharedExpertX;
  OptionalInput elasticInfo;
  OptionalInput oriX;
  OptionalInput constExpertAlpha1;
  OptionalInput constExpertAlpha2;
  OptionalInput constExpertV;
  OptionalInput performanceInfo;
  Ranks groupEp;
  int64_t epWorldSize;
  int64_t epRankId;
  int64_t moeExpertNum;
  OptionalText groupTp;
  int64_t tpWorldSize;
  int64_t tpRankId;
  int64_t expertShardType;
  int64_t sharedExpertNum;
  int64_t sharedExpertRankNum;
  int64_t globalBs;
  int64_t outDtype;
  int64_t commQuantMode;
  int64_t groupListType;
  OptionalText commAlg;
  float normEps = 0;
  int64_t zeroExpertNum = 0;
  int64_t copyExpertNum = 0;
  int64_t constExpertNum = 0;
  OptionalOutput yOut;
  OptionalOutput rstdOut;
  Output xOut;  // or x
};

struct RankBarrier {
  Output xRef;
  OptionalInput timeOut;
  OptionalInput elasticInfo;
  Ranks group;
  int64_t worldSize;
};

// Refuses a number that the call repeats from its group, if the two differ.
inline void requireOfGroup(const char* name, int64_t given, int64_t actual, const Ranks& group) {
  if (given != actual)
    refuse("{} is {}, but must be {}, as in the group {}", name, given, actual, quoted(group.name()));
}

// Refuses an output of another shape.
inline void storeWhole(Value value, Output out) {
  require::shapeIs(out, value.shape());
  value.graph->store(value, out);
}

// For a tensor that only some versions, or some values of `reason`, need.
inline void requireFor(const char* reason, OptionalInput tensor) {
  if (!tensor) fail(kStatusNull, "{} is null, but {} needs it", tensor.name(), reason);
}

}  // namespace foothill::ops
