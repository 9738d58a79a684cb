/* Matrix products and factorisations. Floating ones are of the class Accumulated, and integer ones Exact. */
#ifndef FOOTHILL_NODES_PRODUCTS_H
#define FOOTHILL_NODES_PRODUCTS_H
/* clang-format off */

/* All but Matmul take F64 or C128, and work on each matrix of the last two axes. */
#define FOOTHILL_PRODUCT_OPS(X) \
  /* (a: [..., M, K], b: [..., K, N], and perhaps a bias that broadcasts to the output): a b + bias. K is not 0, and \
   * leading axes broadcast. All share one dtype other than BOOL, or each is any of F16, BF16 and F32. */ \
  X(71, MATMUL, Matmul, ACCUMULATED, (a, b), (bias), ()) \
  /* (a: [..., N, N], b: [..., N, K]; unit): the x for which a x = b. Leading axes broadcast. Only the lower triangle \
   * of a is read, and its diagonal counts as ones if unit is 1. */ \
  X(72, SOLVE_LOWER, SolveLower, ACCUMULATED, (a, b), (), (unit)) \
  /* (a: [..., N, N]) -> (lu, p, det p: [..., 1, 1]): p a = l u, with the largest pivot of each column. lu holds u, \
   * and l less its diagonal of ones. */ \
  X(73, LU, Lu, ACCUMULATED, (a), (), ()) \
  /* (a: [..., N, N]): the lower triangle l for which a = l l^H, from that of a. NaN marks where there is none. */ \
  X(74, CHOLESKY, Cholesky, ACCUMULATED, (a), (), ()) \
  /* (a: [..., M, N]) -> (q: [..., M, K], r: [..., K, N]): a = q r by reflections, with LAPACK's signs. K is M or \
   * min(M, N). */ \
  X(75, QR, Qr, ACCUMULATED, (a), (), ()) \
  /* (a: [..., M, N], M >= N) -> (u: [..., M, M or N], s: [..., 1, N], v: [..., N, N]): a = u diag(s) v^H, with s \
   * real and falling. */ \
  X(76, SVD, Svd, ACCUMULATED, (a), (), ())

#define FOOTHILL_PRODUCT_COMPOSITES(X) \
  /* (x: [M, K], codes: I8; pairs: FoothillPairs): \
   * x w + bias, where w[k, n] = (codes[k, n] + offset[k / group, n]) * scale[k / group, n] in F32. scale \
   * and offset may have an extent of 1 on either axis. All but codes are any of F16, BF16 and F32. For a result of \
   * 16 bits, each element of x may first move by 2^-11 of a magnitude that a quarter of its row's nonzero ones reach. */ \
  X(87, QUANT_MATMUL, QuantMatmul, ACCUMULATED, (x, codes, scale), (offset, bias), (group, pairs, present)) \
  /* (a: [..., M, K], b: [..., K, N], both I8; sumBias: I32): (a b + sumBias) * columnScale * rowScale + bias. The sum \
   * wraps in I32, and each later step is in F32. K is not 0. Leading axes broadcast, as do the optional inputs. The \
   * last three and the output are any of F16, BF16 and F32, or else they are absent and the output is I32. */ \
  X(98, INTEGER_MATMUL, IntegerMatmul, EXACT, (a, b), (sumBias, columnScale, rowScale, bias), (present)) \
  /* (x: [M, K], ends: I64 [S], weights: [G, K, N], choices: I64 [S], moreWeights...): rows ends[s - 1] to ends[s] - 1 \
   * of x times matrix choices[s], or s, and zeros for later rows. With moreWeights, those and weights are [1, K, N] \
   * each. The product is an IntegerMatmul if x is I8, a QuantMatmul if there is a scale, and else a Matmul. Their other \
   * inputs have a first axis of G, but for rowScale: [M, 1]. An end below 0 or the one before it or above M is \
   * FOOTHILL_FAULT, as is a choice of no matrix. */ \
  X(99, MATMUL_BY_ROWS, MatmulByRows, ACCUMULATED, (x, ends, weights), \
    (choices, scale, offset, sumBias, columnScale, rowScale, bias, moreWeights), (group, pairs, present)) \
  /* (a: [M, K], b: [K, N], ends: I64 [S]) -> [S, M, N]: for each s, the product over terms ends[s - 1] to ends[s] - 1. \
   * Each is any of F16, BF16 and F32, or a and b are I8 and the output I32. The ends are checked as above. */ \
  X(100, MATMUL_BY_DEPTH, MatmulByDepth, ACCUMULATED, (a, b, ends), (), ())

/* Whether each byte of a matrix holds two signed 4-bit codes, the lower half first, and along which axis. */
typedef enum FoothillPairs {
  FOOTHILL_PAIRS_NONE = 0,
  FOOTHILL_PAIRS_DOWN = 1,
  FOOTHILL_PAIRS_ACROSS = 2
} FoothillPairs;

#endif
