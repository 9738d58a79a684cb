#pragma once

#include "ops/common/parameters.h"

// The parameters of attention for training, in all its versions.
namespace foothill::ops {

struct TrainingCall {
  Input query;
  Input key;
  Input value;
  OptionalInput queryRope;
  OptionalInput keyRope;
  OptionalInput pse;  // or realShift
  OptionalInput dropMask;
  OptionalInput paddingMask;
  OptionalInput attenMask;
  OptionalInput sink;
  OptionalInput dScaleQ;
  OptionalInput dScaleK;
  OptionalInput dScaleV;
  OptionalInput pScale;
  OptionalIntArray prefix;
  OptionalIntArray actualSeqQLen;
  OptionalIntArray actualSeqKvLen;
  OptionalIntArray qStartIdx;
  OptionalIntArray kvStartIdx;
  double scaleValue;
  double keepProb = 1;
  int64_t preTokens;
  int64_t nextTokens;
  int64_t headNum;
  Text inputLayout;
  int64_t innerPrecise = 0;
  int64_t sparseMode;
  int64_t pseType = 1;
  int64_t outDtype = 0;
  OptionalText softmaxLayout;  // or softmaxOutLayout
  int64_t seed = 0;
  int64_t offset = 0;
  Output softmaxMax;          // or softmaxMaxOut
  Output softmaxSum;          // or softmaxSumOut
  OptionalOutput softmaxOut;  // or softmaxOutOut
  Output attentionOut;        // or attentionOutOut
};

struct TrainingGradientCall {
  Input query;
  Input key;  // or keyIn
  Input value;
  Input dy;
  OptionalInput queryRope;
  OptionalInput keyRope;  // or keyInRope
  OptionalInput pse;      // or pseShift
  OptionalInput dropMask;
  OptionalInput paddingMask;
  OptionalInput attenMask;
  OptionalInput softmaxMax;
  OptionalInput softmaxSum;
  OptionalInput softmaxIn;
  OptionalInput attentionIn;
  OptionalInput sink;  // or sinkIn
  OptionalInput dScaleQ;
  OptionalInput dScaleK;
  OptionalInput dScaleV;
  OptionalInput dScaleDy;
  OptionalInput dScaleO;
  OptionalInput dsScale;
  OptionalInput pScale;
  OptionalIntArray prefix;
  OptionalIntArray actualSeqQLen;
  OptionalIntArray actualSeqKvLen;
  OptionalIntArray qStartIdx;
  OptionalIntArray kvStartIdx;
  double scaleValue;
  double keepProb = 1;
  int64_t preTokens;
  int64_t nextTokens;
  int64_t headNum;
  Text inputLayout;
  int64_t innerPrecise = 0;
  int64_t sparseMode;
  int64_t pseType = 1;
  int64_t outDtype = 0;
  OptionalText softmaxLayout;  // or softmaxInLayout
  int64_t seed = 0;
  int64_t offset = 0;
  Output dqOut;
  Output dkOut;
  Output dvOut;
  OptionalOutput dqRopeOut;
  OptionalOutput dkRopeOut;
  OptionalOutput dpseOut;
  OptionalOutput dsinkOut;
};

// On a chip.
inline constexpr int64_t kLargestTrainingHead = 768;

// Whether a version has a seed, from which it draws the dropout mask that it is not given.
enum class DropoutSource { kMaskOnly, kMaskOrSeed };

void trainAttention(Graph& g, const TrainingCall& call, DropoutSource source = DropoutSource::kMaskOnly);
void trainAttention(Graph& g, const TrainingGradientCall& call, DropoutSource source = DropoutSource::kMaskOnly);

}  // namespace foothill::ops
