/* Nodes that work along axes. */
#ifndef FOOTHILL_NODES_AXIS_H
#define FOOTHILL_NODES_AXIS_H

#define FOOTHILL_AXIS_OPS(X)                                                                                          \
  /* (x; FoothillReduction, a bit for each axis): x combined over those axes, which keep an extent of 1. */           \
  X(REDUCE, Reduce)                                                                                                   \
  /* (x; FoothillReduction, axis) -> (values, indices: I64): the greatest or least along axis, which keeps an extent  \
   * of 1, and the first place where it stands. NaN beats every number. Exact. */                                            \
  X(ARG_REDUCE, ArgReduce)                                                                                            \
  /* (x; FoothillReduction, axis): each element combined with all before it along axis. */                            \
  X(SCAN, Scan)                                                                                                       \
  /* (x; axis, descending) -> (values, indices: I64): a stable sort, in which NaN is greatest and -0 equals 0. Exact. \
   */                                                                                                                 \
  X(SORT, Sort)                                                                                                       \
  /* (mask: BOOL of rank 1) -> (places: I64 of the same shape, count: I64 of rank 0): the places where mask is true,  \
   * in rising order and followed by zeros, and how many they are. Exact. */                                                 \
  X(COMPACT, Compact)

#define FOOTHILL_AXIS_COMPOSITES(X)

/* Floating sums and products are of the class Accumulated, and all else is Exact. NaN wins a maximum or a minimum, and
 * of BOOL these two are "any" and "all". */
typedef enum FoothillReduction {
  FOOTHILL_REDUCTION_SUM = 0,
  FOOTHILL_REDUCTION_PRODUCT = 1,
  FOOTHILL_REDUCTION_MAX = 2,
  FOOTHILL_REDUCTION_MIN = 3
} FoothillReduction;

#endif
