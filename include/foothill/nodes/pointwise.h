/* Elementwise nodes beyond the basic ones. */
#ifndef FOOTHILL_NODES_POINTWISE_H
#define FOOTHILL_NODES_POINTWISE_H

/* Class Exact. */
#define FOOTHILL_EXACT_OPS(X)                                                                                         \
  /* (x): |x|, for real types. */                                                                                     \
  X(ABS, Abs)                                                                                                         \
  /* (x): x rounded down, up, toward zero, or to the nearest whole number with ties to even, for floating types. */   \
  X(FLOOR, Floor)                                                                                                     \
  X(CEIL, Ceil) X(TRUNC, Trunc)                                                                                       \
      X(ROUND,                                                                                                        \
        Round) /* (a, b): the greater or the lesser, for real types; NaN if either is, and a if they are equal. */    \
      X(MAXIMUM, Maximum) X(MINIMUM, Minimum) /* (a, b): bit by bit, for integers; on the truth of each, for BOOL. */ \
      X(BIT_AND, BitAnd) X(BIT_OR, BitOr)                                                                             \
          X(BIT_XOR, BitXor) /* (a, b): a shifted by b bits, for integers. A signed a keeps its sign when shifted     \
                              * right. A count that is negative or past the width shifts every bit out. */                                                                           \
      X(SHIFT_LEFT, ShiftLeft)                                                                                        \
          X(SHIFT_RIGHT, ShiftRight) /* (a, b): what is left of a after dividing by b toward zero, for floating types \
                                        and I64, which gives 0 if b is 0. */                                          \
      X(FMOD, Fmod)                  /* (x): the bits of x as the output's dtype, which has the same size. */         \
      X(BITCAST, Bitcast)            /* (re, im: F32 or F64): a complex number; and (x: C64 or C128): its parts. */   \
      X(MAKE_COMPLEX, MakeComplex) X(REAL_PART, RealPart) X(IMAGINARY_PART, ImaginaryPart)

/* Class Function, for floating types. Each is the C function of that name. */
#define FOOTHILL_FUNCTION_OPS(X)                                                                            \
  X(EXP, Exp)                                                                                               \
  X(EXPM1, Expm1) X(LOG, Log) X(LOG1P, Log1p) X(SIN, Sin) X(COS, Cos) X(TANH, Tanh) X(ERF, Erf) X(POW, Pow) \
      X(ATAN2, Atan2)

/* Elementwise composites, of the class Function. */
#define FOOTHILL_POINTWISE_COMPOSITES(X)

#endif
