/* Nodes that work along axes. Their inputs are never empty. */
#ifndef FOOTHILL_NODES_AXIS_H
#define FOOTHILL_NODES_AXIS_H
/* clang-format off */

#define FOOTHILL_AXIS_OPS(X) \
  /* (x: F32, F64, I32, I64, U64, C64 or C128; FoothillReduction, a bit for each axis): x combined over those axes, \
   * which keep an extent of 1. */ \
  X(66, REDUCE, Reduce, ACCUMULATED, (x), (), (reduction, axes)) \
  /* (x: integer or floating; FoothillReduction, axis) -> (values, indices: I64): the greatest or least along axis, \
   * which keeps an extent of 1, and the first place where it stands. NaN beats every number, and -0 equals 0. */ \
  X(67, ARG_REDUCE, ArgReduce, EXACT, (x), (), (reduction, axis)) \
  /* (x: F32, F64, I64, U64 or C128; FoothillReduction, axis): each element combined with all before it along axis. */ \
  X(68, SCAN, Scan, ACCUMULATED, (x), (), (reduction, axis)) \
  /* (x: integer or floating; axis, descending) -> (values, indices: I64): a stable sort, in which NaN is greatest \
   * and -0 equals 0. */ \
  X(69, SORT, Sort, EXACT, (x), (), (axis, descending)) \
  /* (mask: BOOL of rank 1) -> (places: I64 of the same shape, count: I64 of rank 0): the places where mask is true, \
   * in rising order and followed by zeros, and how many they are. */ \
  X(70, COMPACT, Compact, EXACT, (mask), (), ())

/* But for TopK and Moments, these take F16, BF16 or F32 and compute in F32. Unless a line says otherwise, a weight or a
 * bias has any of those dtypes, and the one extent of x's last axis. An epsilon is the bits of a double. */
#define FOOTHILL_AXIS_COMPOSITES(X) \
  /* exp(x) over its sum along axis, or the logarithm of that. */ \
  X(83, SOFTMAX, Softmax, ACCUMULATED, (x), (), (axis, logarithm)) \
  /* -> (y, r: F32): r = 1 / sqrt(mean(x * x) + epsilon) along the last axis, and y = \
   * x * r * weight + bias. */ \
  X(84, RMS_NORM, RmsNorm, ACCUMULATED, (x), (weight, bias), (epsilon)) \
  /* -> (y, r: F32, m: F32): RmsNorm of x - m, where m is the mean of the last axis. Equal elements \
   * give exactly their value as m. */ \
  X(85, LAYER_NORM, LayerNorm, ACCUMULATED, (x), (weight, bias), (epsilon)) \
  /* (x; axis, descending) -> (values, indices: I64): as much of the start of Sort as the outputs hold. */ \
  X(86, TOP_K, TopK, EXACT, (x), (), (axis, descending)) \
  /* (x: F32; a bit for each axis) -> (mean, variance: F64): the mean of x over those axes, which keep an extent of 1, \
   * and the mean square of x less that, computed in F64. Equal terms give exactly their value and 0. */ \
  X(92, MOMENTS, Moments, ACCUMULATED, (x), (), (axes)) \
  /* (grad, x: [A, B, P, L]; scale, mean: F32 [A, B, 1, 1]; weight: F32) -> (dx, dw: F32, db: F32): with \
   * u = (x - mean) * scale and v = grad * weight, dx = (v - u * avg(v * u) - avg(v)) * scale, where avg is over the last \
   * two axes. Without a mean, neither it nor avg(v) is subtracted. dw and db are the sums of grad * u and of grad, \
   * either as [1, 1, 1, L] with a weight of that shape, or as [A, B, P, 1] with one of rank 4 that broadcasts to it. \
   * L is above 1. */ \
  X(106, NORM_GRADIENT, NormGradient, ACCUMULATED, (grad, x, scale, weight), (mean), ()) \
  /* NormGradient of x + addend, which is not rounded, with `more` added to dx. Those two are like x. */ \
  X(113, SUM_NORM_GRADIENT, SumNormGradient, ACCUMULATED, (grad, x, scale, weight, mean, addend), (more), ()) \
  /* (grad, y: of one dtype and shape): y * (grad - sum(grad * y)), or for a logarithm grad - exp(y) * sum(grad), with \
   * sums along the last axis. */ \
  X(114, SOFTMAX_GRADIENT, SoftmaxGradient, ACCUMULATED, (grad, y), (), (logarithm)) \
  /* (x: as for Sort; ranks: I64, with an extent of 1 on axis) -> (values, indices: I64): what a rising Sort has at \
   * those ranks, which lie within the axis. */ \
  X(115, SORTED_AT, SortedAt, EXACT, (x, ranks), (), (axis)) \
  /* (x: F32, F64 or I64; FoothillReduction, axis) -> (values, indices: I64): the Scan of a maximum or minimum, and the \
   * last place so far whose element is NaN or equals its value. */ \
  X(116, RUNNING_EXTREME, RunningExtreme, EXACT, (x), (), (reduction, axis))

/* Floating sums and products are of the class Accumulated, and all else is Exact. With u the unit roundoff of the
 * dtype, a sum of n terms is within (300 + log2 n) u of the sum of their magnitudes: short runs are added in order,
 * and their sums in pairs. A product is within n u of its value.
 *
 * A maximum or a minimum is of real numbers. NaN wins it, and -0 is less than 0. */
typedef enum FoothillReduction {
  FOOTHILL_REDUCTION_SUM = 0,
  FOOTHILL_REDUCTION_PRODUCT = 1,
  FOOTHILL_REDUCTION_MAX = 2,
  FOOTHILL_REDUCTION_MIN = 3
} FoothillReduction;

#endif
