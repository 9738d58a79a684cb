#pragma once

#include "ops/common/parameters.h"

// The parameters of attention on chosen blocks of the scores.
namespace foothill::ops {

struct BlockSparseCall {
  Input query;
  Input key;
  Input value;
  Input blockSparseMask;
  OptionalInput attenMask;
  IntArray blockShape;
  OptionalIntArray actualSeqLengths;
  OptionalIntArray actualSeqLengthsKv;
  OptionalInput blockTable;
  Text qInputLayout;
  Text kvInputLayout;
  int64_t numKeyValueHeads;
  int64_t maskType;
  double scaleValue;
  int64_t innerPrecise;
  int64_t blockSize;
  int64_t preTokens;
  int64_t nextTokens;
  int64_t softmaxLseFlag;
  Output attentionOut;
  OptionalOutput softmaxLse;
};

struct BlockSparseGradientCall {
  Input dout;
  Input query;
  Input key;
  Input value;
  Input attentionOut;
  Input softmaxLse;
  Input blockSparseMask;
  OptionalInput attenMask;
  IntArray blockShape;
  OptionalIntArray actualSeqLengths;
  OptionalIntArray actualSeqLengthsKv;
  Text qInputLayout;
  Text kvInputLayout;
  int64_t numKeyValueHeads;
  int64_t maskType;
  double scaleValue;
  int64_t preTokens;
  int64_t nextTokens;
  Output dq;
  Output dk;
  Output dv;
};

}  // namespace foothill::ops
