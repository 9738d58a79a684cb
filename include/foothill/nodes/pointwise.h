/* Elementwise nodes beyond the basic ones. */
#ifndef FOOTHILL_NODES_POINTWISE_H
#define FOOTHILL_NODES_POINTWISE_H

/* clang-format off */

/* Class Exact. */
#define FOOTHILL_EXACT_OPS(X) \
  /* (x): |x|, for real types. */ \
  X(ABS, Abs) \
  /* (x): x rounded down, up, toward zero, or to the nearest whole number with ties to even, for floating types. */ \
  X(FLOOR, Floor) X(CEIL, Ceil) X(TRUNC, Trunc) X(ROUND, Round) \
  /* (a, b): the greater or the lesser, for real types; NaN if either is, and a if they are equal. */ \
  X(MAXIMUM, Maximum) X(MINIMUM, Minimum) \
  /* (a, b): bit by bit, for integers; on the truth of each, for BOOL. */ \
  X(BIT_AND, BitAnd) X(BIT_OR, BitOr) X(BIT_XOR, BitXor) \
  /* (a, b): a shifted by b bits, for integers. A signed a keeps its sign when shifted right. A count that is negative \
   * or past the width shifts every bit out. */ \
  X(SHIFT_LEFT, ShiftLeft) X(SHIFT_RIGHT, ShiftRight) \
  /* (a, b): what is left of a after dividing by b toward zero, for F32, F64, I64 and U64. Integers give 0 if b is 0. */ \
  X(FMOD, Fmod) \
  /* (a, b: I64): a to the power of b. For a negative b that is truncated, and 0 if a is 0. */ \
  X(INTEGER_POW, IntegerPow) \
  /* (a, b: I64): the greatest common divisor of their magnitudes. */ \
  X(GCD, Gcd) \
  /* (x): the bits of x as the output's dtype, which has the same size. */ \
  X(BITCAST, Bitcast) \
  /* (re, im: F32 or F64): a complex number; and (x: C64 or C128): its parts. */ \
  X(MAKE_COMPLEX, MakeComplex) X(REAL_PART, RealPart) X(IMAGINARY_PART, ImaginaryPart)

/* Class Function. Each is the C function of that name, with its special values. Bounds are in ulps of F32 or F64; an F16
 * or BF16 result is the F32 one, rounded. */
#define FOOTHILL_FUNCTION_OPS(X) \
  /* (x), for floating types: within 1.5 and 3 ulps. */ \
  X(EXP, Exp) X(TANH, Tanh) \
  /* The rest are for F32 and F64. (x): within 1 ulp. */ \
  X(EXPM1, Expm1) X(LOG, Log) X(LOG1P, Log1p) X(LOG2, Log2) X(LOG10, Log10) \
  X(SIN, Sin) X(COS, Cos) X(TAN, Tan) X(ASIN, Asin) X(ACOS, Acos) X(ERF, Erf) \
  /* (a, b): within 1 ulp. */ \
  X(POW, Pow) X(ATAN2, Atan2) \
  /* (x): within 3 ulps. */ \
  X(ERFC, Erfc) \
  /* (x): within 2 ulps, or for a negative x within 4 ulps of the result or of 1, whichever is greater. */ \
  X(LGAMMA, Lgamma)

/* Elementwise composites of one input, of the class Function, for F16, BF16 and F32. */
#define FOOTHILL_POINTWISE_COMPOSITES(X) \
  /* 1 / (1 + exp(-x)), and x times that: within 4 ulps. From -88 down they may be 0. */ \
  X(SIGMOID, Sigmoid) X(SILU, Silu) \
  /* erfc(-x / sqrt(2)) / 2, and x times that; and x / (1 + exp(-2 sqrt(2 / pi) (x + 0.044715 x^3))). Each is within 4 \
   * ulps, of the result or for a negative x of 1/4. */ \
  X(NORMAL_CDF, NormalCdf) X(GELU, Gelu) X(GELU_TANH, GeluTanh)

/* clang-format on */

#endif
