#pragma once

#include "math/axis.h"

// Softmax, norms and normalisation, of floating values. Each result has the dtype of x unless its line says otherwise,
// and is rounded to F16 or BF16 only once. A reduced axis keeps an extent of 1.
namespace foothill {

// A line that is all -inf gives NaN.
Value softmax(Value x, int axis);
Value logSoftmax(Value x, int axis);
// From the result y of either. It has the dtype of `grad`.
Value softmaxGradient(Value grad, Value y, int axis, bool logarithm);
// log(sum(exp(x))), without overflow. It is -inf for no terms.
Value logSumExp(Value x, Axes axes);

// sum(|x|^p)^(1/p), where p = 0 counts the elements that are not 0, and p = inf or -inf gives the greatest or least
// magnitude. x may be complex, and the result is then real.
Value vectorNorm(Value x, double p, Axes axes);

struct Moments {
  Value mean;
  Value variance;  // real
};
// In F64, or C128. Equal terms give exactly their value and 0, however many or large they are.
Moments moments(Value x, Axes axes);
// A statistic as `dtype`, in memory of its own. A backend that fuses would otherwise compute it again for each element
// over which it is broadcast.
Value settled(Value statistic, DType dtype);

// x * weight + bias, either of which may be absent.
Value affine(Value x, Value weight, Value bias);
// (x - mean) * scale + bias, in the dtype of x. The others may be F64, and the mean's further digits then count. The
// bias may be absent.
Value standardised(Value x, Value mean, Value scale, Value bias);

// The statistics are in widened(x.dtype()).
struct Normalised {
  Value values;
  Value reciprocalDeviation;
  Value mean;  // absent from rmsNorm
};
// Over the last `axisCount` axes. A weight or a bias may be absent, and otherwise has as many elements as those axes.
Normalised rmsNorm(Value x, int axisCount, Value weight, double epsilon, Value bias = {});
Normalised layerNorm(Value x, int axisCount, Value weight, Value bias, double epsilon);

}  // namespace foothill
