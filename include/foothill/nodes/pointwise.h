/* Elementwise nodes beyond the basic ones. */
#ifndef FOOTHILL_NODES_POINTWISE_H
#define FOOTHILL_NODES_POINTWISE_H
/* clang-format off */

/* Class Exact. */
#define FOOTHILL_EXACT_OPS(X) \
  /* |x|, for real types. */ \
  X(25, ABS, Abs, EXACT, (x), (), ()) \
  /* x rounded down, up, toward zero, or to the nearest whole number with ties to even, for floating types. */ \
  X(26, FLOOR, Floor, EXACT, (x), (), ()) \
  X(27, CEIL, Ceil, EXACT, (x), (), ()) \
  X(28, TRUNC, Trunc, EXACT, (x), (), ()) \
  X(29, ROUND, Round, EXACT, (x), (), ()) \
  /* the greater or the lesser, for real types; NaN if either is, and a if they are equal. */ \
  X(30, MAXIMUM, Maximum, EXACT, (a, b), (), ()) \
  X(31, MINIMUM, Minimum, EXACT, (a, b), (), ()) \
  /* bit by bit, for integers; on the truth of each, for BOOL. */ \
  X(32, BIT_AND, BitAnd, EXACT, (a, b), (), ()) \
  X(33, BIT_OR, BitOr, EXACT, (a, b), (), ()) \
  X(34, BIT_XOR, BitXor, EXACT, (a, b), (), ()) \
  /* a shifted by b bits, for integers. A signed a keeps its sign when shifted right. A count that is negative or \
   * past the width shifts every bit out. */ \
  X(35, SHIFT_LEFT, ShiftLeft, EXACT, (a, b), (), ()) \
  X(36, SHIFT_RIGHT, ShiftRight, EXACT, (a, b), (), ()) \
  /* what is left of a after dividing by b toward zero, for F32, F64, I64 and U64. Integers give 0 if b is 0. */ \
  X(37, FMOD, Fmod, EXACT, (a, b), (), ()) \
  /* (a, b: I64): a to the power of b. For a negative b that is truncated, and 0 if a is 0. */ \
  X(38, INTEGER_POW, IntegerPow, EXACT, (a, b), (), ()) \
  /* (a, b: I64): the greatest common divisor of their magnitudes. */ \
  X(39, GCD, Gcd, EXACT, (a, b), (), ()) \
  /* the bits of x as the output's dtype, which has the same size. */ \
  X(40, BITCAST, Bitcast, EXACT, (x), (), ()) \
  /* (re, im: F32 or F64): a complex number; and (x: C64 or C128): its parts. */ \
  X(41, MAKE_COMPLEX, MakeComplex, EXACT, (re, im), (), ()) \
  X(42, REAL_PART, RealPart, EXACT, (x), (), ()) \
  X(43, IMAGINARY_PART, ImaginaryPart, EXACT, (x), (), ())

/* Class Function. Each is the C function of that name, with its special values. Bounds are in ulps of F32 or F64; an F16
 * or BF16 result is the F32 one, rounded. */
#define FOOTHILL_FUNCTION_OPS(X) \
  /* (x), for floating types: within 1.5 and 3 ulps. */ \
  X(44, EXP, Exp, FUNCTION, (x), (), ()) \
  X(45, TANH, Tanh, FUNCTION, (x), (), ()) \
  /* The rest are for F32 and F64. (x): within 1 ulp. */ \
  X(46, EXPM1, Expm1, FUNCTION, (x), (), ()) \
  X(47, LOG, Log, FUNCTION, (x), (), ()) \
  X(48, LOG1P, Log1p, FUNCTION, (x), (), ()) \
  X(49, LOG2, Log2, FUNCTION, (x), (), ()) \
  X(50, LOG10, Log10, FUNCTION, (x), (), ()) \
  X(51, SIN, Sin, FUNCTION, (x), (), ()) \
  X(52, COS, Cos, FUNCTION, (x), (), ()) \
  X(53, TAN, Tan, FUNCTION, (x), (), ()) \
  X(54, ASIN, Asin, FUNCTION, (x), (), ()) \
  X(55, ACOS, Acos, FUNCTION, (x), (), ()) \
  X(56, ERF, Erf, FUNCTION, (x), (), ()) \
  /* within 1 ulp. */ \
  X(57, POW, Pow, FUNCTION, (a, b), (), ()) \
  X(58, ATAN2, Atan2, FUNCTION, (a, b), (), ()) \
  /* within 3 ulps. */ \
  X(59, ERFC, Erfc, FUNCTION, (x), (), ()) \
  /* within 2 ulps, or for a negative x within 4 ulps of the result or of 1, whichever is greater. */ \
  X(60, LGAMMA, Lgamma, FUNCTION, (x), (), ())

/* Elementwise composites of one input, of the class Function, for F16, BF16 and F32. */
#define FOOTHILL_POINTWISE_COMPOSITES(X) \
  /* 1 / (1 + exp(-x)), and x times that: within 4 ulps. From -88 down they may be 0. */ \
  X(78, SIGMOID, Sigmoid, FUNCTION, (x), (), ()) \
  X(79, SILU, Silu, FUNCTION, (x), (), ()) \
  /* erfc(-x / sqrt(2)) / 2, and x times that; and x / (1 + exp(-2 sqrt(2 / pi) (x + 0.044715 x^3))). Each is within \
   * 4 ulps, of the result or for a negative x of 1/4. */ \
  X(80, NORMAL_CDF, NormalCdf, FUNCTION, (x), (), ()) \
  X(81, GELU, Gelu, FUNCTION, (x), (), ()) \
  X(82, GELU_TANH, GeluTanh, FUNCTION, (x), (), ()) \
  /* Atan2 of x and 1, for F32 alone. */ \
  X(112, ATAN, Atan, FUNCTION, (x), (), ()) \
  /* Likewise Pow of 2 and x; and within 4 ulps, the inverse of Erf. */ \
  X(122, EXP2, Exp2, FUNCTION, (x), (), ()) \
  X(123, ERFINV, Erfinv, FUNCTION, (x), (), ())

#endif
