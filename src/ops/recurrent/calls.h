#pragma once

#include "ops/common/definition.h"

namespace foothill::ops {

struct LstmCall {
  Input input;
  InputList params;
  OptionalInputList hx;
  OptionalInput batchSizes;
  bool hasBias;
  int64_t numLayers;
  double dropout;
  bool train;
  bool bidirectional;
  bool batchFirst;
  Output output;
  Output hy;
  Output cy;
  OptionalOutputList iOut;
  OptionalOutputList jOut;
  OptionalOutputList fOut;
  OptionalOutputList oOut;
  OptionalOutputList hOut;
  OptionalOutputList cOut;
  OptionalOutputList tanhCOut;
};

struct LstmBackwardCall {
  Input input;
  OptionalInputList hx;
  InputList params;
  OptionalInput dy;
  OptionalInput dh;
  OptionalInput dc;
  InputList i;
  InputList g;
  InputList f;
  InputList o;
  InputList h;
  InputList c;
  InputList tanhc;
  OptionalInput batchSizes;
  bool hasBias;
  int64_t numLayers;
  double dropout;
  bool train;
  bool bidirectional;
  bool batchFirst;
  OptionalBoolArray outputMask;
  OptionalOutput dxOut;
  OptionalOutput dhPrevOut;
  OptionalOutput dcPrevOut;
  OptionalOutputList dparamsOut;
};

struct GruCall {
  Input input;
  InputList params;
  OptionalInput hx;
  OptionalInput batchSizes;
  bool hasBias;
  int64_t numLayers;
  double dropout;
  bool train;
  bool bidirectional;  // or bidirection
  bool batchFirst;
  Output output;
  Output hy;
  OptionalOutputList rOut;
  OptionalOutputList zOut;
  OptionalOutputList nOut;
  OptionalOutputList hnOut;
  OptionalOutputList hOut;
};

struct GruBackwardCall {
  Input input;
  InputList params;
  OptionalInput hx;
  Input dy;
  Input dh;
  InputList r;
  InputList z;
  InputList n;
  InputList hn;
  InputList h;
  OptionalInput batchSizes;
  bool hasBias;
  int64_t numLayers;
  bool bidirectional;  // or bidirection
  bool batchFirst;
  Output dxOut;
  Output dhPrevOut;
  OutputList dparamsOut;
};

struct RecurrentDeltaCall {
  Input query;
  Input key;
  Input value;
  OptionalInput beta;
  Output stateRef;
  Input actualSeqLengths;
  Input ssmStateIndices;
  OptionalInput g;
  OptionalInput gk;
  OptionalInput numAcceptedTokens;
  float scaleValue;
  Output out;
};

struct ChunkDeltaCall {
  Input query;
  Input key;
  Input value;
  OptionalInput beta;
  Input initialState;
  Input actualSeqLengths;
  float scaleValue;
  OptionalInput g;
  Output out;
  Output finalState;
};

struct CachedConvCall {
  OptionalInput x;  // absent in the in-place form
  Input weight;
  Output convStates;
  OptionalInput queryStartLoc;
  OptionalInput cacheIndices;
  OptionalInput initialStateMode;
  OptionalInput bias;
  OptionalInput numAcceptedTokens;
  OptionalInput numComputedTokens;
  OptionalInput blockIdxFirstScheduledToken;
  OptionalInput blockIdxLastScheduledToken;
  OptionalInput initialStateIdx;
  int64_t activationMode;
  int64_t padSlotId;
  int64_t runMode;
  int64_t maxQueryLen;
  int64_t residualConnection;
  int64_t blockSize;
  int64_t convMode;
  Output y;  // or xRef
};

}  // namespace foothill::ops
