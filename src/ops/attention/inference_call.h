#pragma once

#include "ops/common/parameters.h"

namespace foothill::ops {

// The parameters of attention for inference, in all its versions. Each has either the lists or the single tensors.
struct InferenceCall {
  Input query;
  OptionalInputList keys;    // or key
  OptionalInputList values;  // or value
  OptionalInput key;
  OptionalInput value;
  OptionalInput pseShift;
  OptionalInput attenMask;
  OptionalIntArray actualSeqLengths;
  OptionalIntArray actualSeqLengthsKv;
  OptionalInput deqScale1;  // or dequantScale1
  OptionalInput quantScale1;
  OptionalInput deqScale2;  // or dequantScale2
  OptionalInput quantScale2;
  OptionalInput quantOffset2;
  OptionalInput antiquantScale;
  OptionalInput antiquantOffset;
  OptionalInput blockTable;  // or blocktable
  OptionalInput queryPaddingSize;
  OptionalInput kvPaddingSize;
  OptionalInput keyAntiquantScale;
  OptionalInput keyAntiquantOffset;
  OptionalInput valueAntiquantScale;
  OptionalInput valueAntiquantOffset;
  OptionalInput keySharedPrefix;
  OptionalInput valueSharedPrefix;
  OptionalIntArray actualSharedPrefixLen;
  OptionalInput queryRope;
  OptionalInput keyRope;
  OptionalInput keyRopeAntiquantScale;
  OptionalInput dequantScaleQuery;
  OptionalInput learnableSink;
  OptionalIntArray qStartIdx;
  OptionalIntArray kvStartIdx;
  int64_t numHeads;
  double scaleValue;
  int64_t preTokens = INT32_MAX;
  int64_t nextTokens = INT32_MAX;
  Text inputLayout;
  int64_t numKeyValueHeads;
  int64_t sparseMode = 0;
  int64_t innerPrecise;
  int64_t blockSize = 0;
  int64_t antiquantMode = 0;
  bool softmaxLseFlag = false;
  int64_t keyAntiquantMode = 0;
  int64_t valueAntiquantMode = 0;
  int64_t queryQuantMode = 0;
  int64_t pseType = 0;
  Output attentionOut;
  OptionalOutput softmaxLse;
};

enum class InferenceStage {
  kEither,  // a prompt, unless each sequence has one token
  kPrompt,
  kDecoding,  // actualSeqLengths counts the keys
};

void inferAttention(Graph& g, const InferenceCall& call, InferenceStage stage = InferenceStage::kEither);

}  // namespace foothill::ops
