/* Copies, arithmetic and indexing. All are of the class Exact.
 *
 * Indexed nodes take I32 or I64 indices. One bad index is FOOTHILL_FAULT, and nothing that depends on the node's result
 * may have been written. */
#ifndef FOOTHILL_NODES_BASIC_H
#define FOOTHILL_NODES_BASIC_H
/* clang-format off */

#define FOOTHILL_BASIC_OPS(X) \
  /* the elements of x. */ \
  X(0, CONTIGUOUS, Contiguous, EXACT, (x), (), ()) \
  /* the elements of x, taken in row-major order, under the output's shape. */ \
  X(1, RESHAPE, Reshape, EXACT, (x), (), ()) \
  /* x converted to the output's dtype. 8-bit floats meet only F16, BF16 and F32, and do not saturate; C32 meets only \
   * F16 and C64. E2M1 and E1M2 meet only F32: they round to nearest even, saturate and take NaN as 0. */ \
  X(2, CAST, Cast, EXACT, (x), (), ()) \
  /* writes x, broadcast, to an argument, in row-major order. The only node that writes to one. */ \
  X(3, VIEW_COPY, ViewCopy, EXACT, (x), (), ()) \
  /* self, where for each position p of index, in row-major order, updates[p] is combined into the element at p with \
   * index[p] on axis. updates has index's shape or is a constant. If wrap is 1, indices from -extent to -1 count \
   * from the end. */ \
  X(4, SCATTER_ELEMENTS, ScatterElements, EXACT, (self, index, updates), (), (axis, reduce, wrap)) \
  /* for each position p of index, the element of self at p with index[p] on axis. */ \
  X(5, GATHER_ELEMENTS, GatherElements, EXACT, (self, index), (), (axis, wrap)) \
  /* self, where for each i in rising order updates[i] replaces the part of self[b] that begins at `start` on axis (1 \
   * or more). indices is [N] (b = i, start) or [N, 2] (b, start). */ \
  X(6, SCATTER_RANGES, ScatterRanges, EXACT, (self, indices, updates), (), (axis)) \
  /* (x: F16 or BF16, scale: F32, zeroPoint: F32; FoothillRounding): x / scale + zeroPoint, saturated to the output's \
   * dtype: I8, E4M3FN, E5M2 or HIFLOAT8. NaN gives 0. */ \
  X(7, QUANTIZE, Quantize, EXACT, (x, scale, zeroPoint), (), (rounding)) \
  /* a * b. BOOL is AND. Complex is (ac - bd, ad + bc), each product rounded. */ \
  X(8, MUL, Mul, EXACT, (a, b), (), ()) \
  /* a + b. BOOL is OR. */ \
  X(9, ADD, Add, EXACT, (a, b), (), ()) \
  /* a + (x * y) * v; in F32 arithmetic, fma(x * y, v, a). */ \
  X(10, ADDCMUL, Addcmul, EXACT, (a, x, y, v), (), ()) \
  /* a <= b, as BOOL. */ \
  X(11, LESS_EQUAL, LessEqual, EXACT, (a, b), (), ()) \
  /* (x: I8 or I32): the signed 4-bit fields of each element, lowest first, as I8 along a longer last axis. The \
   * output may be labelled E2M1 or E1M2 instead. */ \
  X(12, UNPACK_INT4, UnpackInt4, EXACT, (x), (), ()) \
  /* a - b. BOOL is XOR. */ \
  X(13, SUB, Sub, EXACT, (a, b), (), ()) \
  /* a / b, for floating, complex and I64. I64 truncates, and gives 0 if b is 0. For (p + qi) / (c + di) with |c| >= \
   * |d|, r = d / c (0 if d is 0) and n = c + d * r give ((p + q * r) / n, (q - p * r) / n); otherwise both numbers \
   * are first multiplied by -i, exactly. */ \
  X(14, DIV, Div, EXACT, (a, b), (), ()) \
  /* -x. Not for BOOL. */ \
  X(15, NEG, Neg, EXACT, (x), (), ()) \
  /* the square root, for floating and complex. Complex is C's csqrt. */ \
  X(16, SQRT, Sqrt, EXACT, (x), (), ()) \
  /* fma(x, v, a), for F16, BF16 and F32. */ \
  X(17, AXPY, Axpy, EXACT, (a, x, v), (), ()) \
  /* fma(x / y, v, a), for F16, BF16 and F32. */ \
  X(18, ADDCDIV, Addcdiv, EXACT, (a, x, y, v), (), ()) \
  /* w < 0.5 ? fma(w, b - a, a) : fma(w - 1, b - a, b), for F16, BF16 and F32. */ \
  X(19, LERP, Lerp, EXACT, (a, b, w), (), ()) \
  /* a < b, as BOOL. */ \
  X(20, LESS, Less, EXACT, (a, b), (), ()) \
  /* a == b, as BOOL. Complex too. */ \
  X(21, EQUAL, Equal, EXACT, (a, b), (), ()) \
  /* a != b, as BOOL. Complex too. */ \
  X(22, NOT_EQUAL, NotEqual, EXACT, (a, b), (), ()) \
  /* (condition: BOOL, a, b): the bits of a where condition is true, and else those of b. */ \
  X(23, SELECT, Select, EXACT, (condition, a, b), (), ()) \
  /* (a, b: I8, E2M1 or E1M2): an I8 whose lower half is the low four bits of a, and whose upper half those of b. */ \
  X(24, PACK_INT4, PackInt4, EXACT, (a, b), (), ())

/* How ScatterElements combines a target t and an update u. F16 and BF16 accumulate in F32 and are rounded once, after
 * the last update. Elements that no index names keep their bits. BOOL and complex data come with the first three. */
typedef enum FoothillReduce {
  FOOTHILL_REDUCE_REPLACE = 0, /* the bits of u */
  FOOTHILL_REDUCE_ADD = 1,
  FOOTHILL_REDUCE_MUL = 2,
  FOOTHILL_REDUCE_MAX = 3,        /* t > u ? t : u */
  FOOTHILL_REDUCE_MIN = 4,        /* t < u ? t : u */
  FOOTHILL_REDUCE_MEAN = 5,       /* (t + its k updates) / (k + 1); integers wrap in the sum and divide toward -inf */
  FOOTHILL_REDUCE_MAX_OR_NAN = 6, /* as MAX, but a t that is NaN stays; only for floating data */
  FOOTHILL_REDUCE_MIN_OR_NAN = 7  /* as MIN, likewise */
} FoothillReduce;

typedef enum FoothillRounding {
  FOOTHILL_ROUND_EVEN = 0,  /* I8, E4M3FN and E5M2 */
  FOOTHILL_ROUND_AWAY = 1,  /* HIFLOAT8 */
  FOOTHILL_ROUND_HYBRID = 2 /* HIFLOAT8 */
} FoothillRounding;

#endif
