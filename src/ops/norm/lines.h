#pragma once

#include "ops/norm/normalisation.h"

// What the normalisations over the last axes share.
namespace foothill::ops {

inline constexpr Rule kGammaHasAnAxis = rule::ranks("gamma", 1, kMaxRank);

// Refuses a shape that is not that of the input's last axes.
int trailingAxisCount(Input input, const char* name, Dims shape);
// Leading axes of extent 1 mean nothing, so a gamma of [1, n] spans the last axis alone.
int rmsAxisCount(Input x, Input gamma);

// Refuses another shape. Absent if the factors are.
Value loadFactors(Graph& g, OptionalInput factors, Dims shape);
// Of two tensors of one shape, not rounded to F16 or BF16.
Value loadSum(Graph& g, Input x1, Input x2);

// For a layerNorm of x + addend. `more` is a gradient of that sum, and may be absent.
struct Residual {
  Value addend;
  Value more;
  DType result;
};

// The gradient of x, in its dtype, in layerNorm, or without a mean in rmsNorm. Stores those of the factors.
Value lineGradient(Input dy, Value x, int axisCount, OptionalInput mean, Input rstd, OptionalInput gamma,
                   OptionalOutput dgamma, OptionalOutput dbeta, const Residual& residual = {});

}  // namespace foothill::ops
