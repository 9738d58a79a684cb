#pragma once

#include "base/error.h"
#include "ops/common/parameters.h"

// The parameters of the operators that have many, or several versions.
namespace foothill::ops {

struct SparseAttending {
  Input query;
  Input key;
  Input value;
  Input sparseIndices;
  OptionalInput keyDequantScale;
  OptionalInput valueDequantScale;
  OptionalInput blockTable;
  OptionalInput actualSeqLengthsQuery;
  OptionalInput actualSeqLengthsKv;
  OptionalInput queryRope;
  OptionalInput keyRope;
  OptionalInput sinks;
  double scaleValue;
  int64_t keyQuantMode = 0;
  int64_t valueQuantMode = 0;
  int64_t sparseBlockSize;
  Text layoutQuery;
  Text layoutKv;
  int64_t sparseMode;
  int64_t preTokens;
  int64_t nextTokens;
  int64_t attentionMode;
  int64_t quantScaleRepoMode = 0;
  int64_t tileSize = 0;
  int64_t ropeHeadDim = 0;
  bool returnSoftmaxLse = false;
  Output attentionOut;
  OptionalOutput softmaxMax;
  OptionalOutput softmaxSum;
};

struct SparseAttendingGradient {
  Input query;
  Input key;
  Input value;
  Input sparseIndices;
  Input dOut;
  Input out;
  OptionalInput softmaxMax;
  OptionalInput softmaxSum;
  OptionalInput actualSeqLengthsQuery;
  OptionalInput actualSeqLengthsKv;
  OptionalInput queryRope;
  OptionalInput keyRope;
  double scaleValue;
  int64_t sparseBlockSize;
  Text layout;
  int64_t sparseMode;
  int64_t preTokens;
  int64_t nextTokens;
  bool deterministic;
  Output dQuery;
  Output dKey;
  Output dValue;
  OptionalOutput dQueryRope;
  OptionalOutput dKeyRope;
};

struct KeyRanking {
  Input query;
  Input key;
  Input weights;
  OptionalInput queryDequantScale;
  OptionalInput keyDequantScale;
  OptionalInput actualSeqLengthsQuery;
  OptionalInput actualSeqLengthsKey;
  OptionalInput blockTable;
  int64_t queryQuantMode = 0;
  int64_t keyQuantMode = 0;
  Text layoutQuery;
  Text layoutKey;
  int64_t sparseCount;
  int64_t sparseMode;
  int64_t preTokens;
  int64_t nextTokens;
  bool returnValues = false;
  Output sparseIndicesOut;
  OptionalOutput sparseValuesOut;
};

struct KeyRankingGradient {
  Input query;
  Input key;
  Input dy;
  Input sparseIndices;
  Input weights;
  OptionalInput actualSeqLengthsQuery;
  OptionalInput actualSeqLengthsKey;
  int64_t headNum;
  Text layout;
  int64_t sparseMode;
  int64_t preTokens;
  int64_t nextTokens;
  bool deterministic;
  Output dQuery;
  Output dKey;
  Output dWeights;
};

struct IndexerLoss {
  Input query;
  Input key;
  Input queryIndex;
  Input keyIndex;
  Input weights;
  OptionalInput sparseIndices;
  Input softmaxMax;
  Input softmaxSum;
  OptionalInput softmaxMaxIndex;
  OptionalInput softmaxSumIndex;
  OptionalInput queryRope;
  OptionalInput keyRope;
  OptionalIntArray actualSeqLengthsQuery;
  OptionalIntArray actualSeqLengthsKey;
  OptionalInput sinks;
  double scaleValue;
  Text layout;
  int64_t sparseMode;
  int64_t preTokens;
  int64_t nextTokens;
  bool deterministic = true;
  Output dQueryIndex;
  Output dKeyIndex;
  Output dWeights;
  Output loss;
};

// Native sparse attention, on compressed keys or on selected blocks.
struct NativeAttending {
  Input query;
  Input key;
  Input value;
  OptionalInput topkIndices;
  OptionalInput attenMask;  // or attentionMask
  OptionalInput topkMask;   // or topKMask
  OptionalInput blockTable;
  OptionalIntArray actualSeqQLen;      // or actualQSeqLen
  OptionalIntArray actualSeqKvLen;     // or actualKvSeqLen, actualCmpSeqKvLen, actualCmpKvSeqLen
  OptionalIntArray actualSelSeqKvLen;  // or actualSelKvSeqLen
  double scaleValue;
  int64_t headNum;  // or numHeads
  int64_t numKeyValueHeads = 0;
  OptionalText layout;  // or inputLayout
  int64_t sparseMode;
  int64_t compressBlockSize = 0;
  int64_t compressStride = 0;  // or compressBlockStride
  int64_t selectBlockSize;     // or selectedBlockSize
  int64_t selectBlockCount;    // or selectedBlockCount
  int64_t pageBlockSize = 0;
  OptionalOutput softmaxMaxOut;
  OptionalOutput softmaxSumOut;
  Output attentionOut;            // or attentionOutOut, output
  OptionalOutput topkIndicesOut;  // or topKOutput
};

struct NativeAttendingGradient {
  Input query;
  Input key;
  Input value;
  Input attentionOut;
  Input attentionOutGrad;
  Input softmaxMax;
  Input softmaxSum;
  Input topkIndices;
  OptionalIntArray actualSeqQLen;
  OptionalIntArray actualSeqKvLen;
  OptionalInput attenMask;
  double scaleValue;
  int64_t selectBlockSize;   // or selectedBlockSize
  int64_t selectBlockCount;  // or selectedBlockCount
  int64_t headNum;
  Text layout;  // or inputLayout
  int64_t sparseMode;
  Output dqOut;
  Output dkOut;
  Output dvOut;
};

struct FloydAttending {
  Input query;
  Input key1;
  Input value1;
  Input key2;
  Input value2;
  OptionalInput attenMask;
  double scaleValue;
  Output softmaxMaxOut;
  Output softmaxSumOut;
  Output attentionOutOut;
};

struct FloydAttendingGradient {
  Input query;
  Input key1;
  Input value1;
  Input key2;
  Input value2;
  Input dy;
  OptionalInput attenMask;
  Input softmaxMax;
  Input softmaxSum;
  Input attentionIn;
  double scaleValue;
  Output dqOut;
  Output dk1Out;
  Output dv1Out;
  Output dk2Out;
  Output dv2Out;
};

// For a parameter that only some of a struct's operators have, and those must be given.
inline Input needed(OptionalInput x) {
  if (!x) fail(kStatusNull, "{} is null", x.name());
  return x;
}

}  // namespace foothill::ops
