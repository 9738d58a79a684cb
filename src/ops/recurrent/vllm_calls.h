#pragma once

#include "ops/common/parameters.h"

// The parameters of vLLM-Ascend's operators for linear attention.
namespace foothill::ops {

struct ServedConvCall {
  Input x;
  Input weight;
  OptionalInput bias;
  Output convStates;
  OptionalInput queryStartLoc;
  OptionalInput cacheIndices;
  OptionalInput initialStateMode;
  OptionalInput numAcceptedTokens;
  int64_t activationMode;
  int64_t padSlotId;
  int64_t runMode;
  Output y;
};

struct ChunkStatesCall {
  Input k;
  Input w;
  Input u;
  OptionalInput g;
  OptionalInput gk;
  OptionalInput initialState;
  bool outputFinalState;
  int64_t chunkSize;
  bool saveNewValue;
  OptionalIntArray cuSeqlens;
  OptionalIntArray chunkIndices;
  bool useExp2;
  bool transposeStateLayout;
  Output hOut;
  OptionalOutput vNewOut;
  OptionalOutput finalStateOut;
};

struct ChunkOutputsCall {
  Input q;
  Input k;
  Input v;
  Input h;
  OptionalInput g;
  OptionalIntArray cuSeqlens;
  OptionalIntArray chunkIndices;
  double scale;
  int64_t chunkSize;
  Output out;
};

}  // namespace foothill::ops
