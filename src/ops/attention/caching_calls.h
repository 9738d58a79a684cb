#pragma once

#include "ops/common/parameters.h"

// The parameters of the operators that prepare tokens and then write them to caches.
namespace foothill::ops {

struct LatentCaching {
  Input kv;
  Input gamma;
  Input cos;
  Input sin;
  Input index;
  Output kCacheRef;
  Output ckvCacheRef;
  OptionalInput kRopeScale;
  OptionalInput ckvScale;
  OptionalInput kRopeOffset;
  OptionalInput cKvOffset;
  OptionalInput v;
  double epsilon;
  OptionalText cacheMode;
  bool isOutputKv;
  OptionalOutput kRopeOut;
  OptionalOutput cKvOut;
};

struct NormalisedCaching {
  Input qkv;
  Input qGamma;
  Input kGamma;
  Input cos;
  Input sin;
  Input index;
  Output qOut;
  Output kCacheRef;
  Output vCacheRef;
  OptionalInput kScale;
  OptionalInput vScale;
  OptionalInput kOffset;
  OptionalInput vOffset;
  IntArray qkvSize;
  IntArray headNums;
  double epsilon;
  OptionalText cacheMode;
  OptionalOutput qOutBeforeQuant;
  OptionalOutput kOutBeforeQuant;
  OptionalOutput vOutBeforeQuant;
};

struct RequantisedCaching {
  Input x;
  Input cos;
  Input sin;
  Output kCacheRef;
  Output vCacheRef;
  Input indices;
  Input scaleK;
  Input scaleV;
  OptionalInput offsetK;
  OptionalInput offsetV;
  OptionalInput weightScale;
  OptionalInput activationScale;
  OptionalInput bias;
  IntArray sizeSplits;
  OptionalText quantMode;
  OptionalText layout;
  bool kvOutput;
  OptionalText cacheMode;
  Output qOut;
  OptionalOutput kOut;
  OptionalOutput vOut;
};

}  // namespace foothill::ops
