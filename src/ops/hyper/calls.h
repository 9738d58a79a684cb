#pragma once

#include "ops/common/parameters.h"

// The parameters that the versions of MhcPre share, and those of its gradient.
namespace foothill::ops {

struct StreamReading {
  Input x;
  Input phi;
  Input alpha;
  Input bias;
  OptionalInput gamma;
  double normEps;
  double hcEps;
  int64_t innerPrecise = 0;
  Output hIn;
  Output hPost;
  Output hRes;
  OptionalOutput invRms;
  OptionalOutput hMix;
  OptionalOutput hPre;
};

struct StreamReadingGradient {
  Input x;
  Input phi;
  Input alpha;
  Input gradHIn;
  Input gradHPost;
  Input gradHRes;
  Input invRms;
  Input hMix;
  Input hPre;
  Input hPost;
  OptionalInput gamma;
  OptionalInput gradXPost;
  float hcEps;
  int64_t innerPrecise = 0;
  Output gradX;
  Output gradPhi;
  Output gradAlpha;
  Output gradBias;
  OptionalOutput gradGamma;
};

}  // namespace foothill::ops
