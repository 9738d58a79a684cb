/* Matrix products and factorisations. Floating ones are of the class Accumulated, and integer ones Exact. */
#ifndef FOOTHILL_NODES_PRODUCTS_H
#define FOOTHILL_NODES_PRODUCTS_H

/* All but Matmul take F64 or C128, and work on each matrix of the last two axes. */
#define FOOTHILL_PRODUCT_OPS(X)                                                                                       \
  /* (a: [..., M, K], b: [..., K, N], and perhaps a bias that broadcasts to the output): a b + bias. K is not 0, and  \
   * leading axes broadcast. All share one dtype other than BOOL, or each is any of F16, BF16 and F32. */             \
  X(MATMUL, Matmul)                                                                                                   \
  /* (a: [..., N, N], b: [..., N, K]; unit): the x for which a x = b. Leading axes broadcast. Only the lower triangle \
   * of a is read, and its diagonal counts as ones if unit is 1. */                                                   \
  X(SOLVE_LOWER, SolveLower)                                                                                          \
  /* (a: [..., N, N]) -> (lu, p, det p: [..., 1, 1]): p a = l u, with the largest pivot of each column. lu holds u,   \
   * and l less its diagonal of ones. */                                                                              \
  X(LU, Lu)                                                                                                           \
  /* (a: [..., N, N]): the lower triangle l for which a = l l^H, from that of a. NaN marks where there is none. */    \
  X(CHOLESKY, Cholesky)                                                                                               \
  /* (a: [..., M, N]) -> (q: [..., M, K], r: [..., K, N]): a = q r by reflections, with LAPACK's signs. K is M or     \
   * min(M, N). */                                                                                                    \
  X(QR, Qr)                                                                                                           \
  /* (a: [..., M, N], M >= N) -> (u: [..., M, M or N], s: [..., 1, N], v: [..., N, N]): a = u diag(s) v^H, with s     \
   * real and falling. */                                                                                             \
  X(SVD, Svd)

#define FOOTHILL_PRODUCT_COMPOSITES(X)                                                                                 \
  /* (x: [M, K], codes: I8, scale, perhaps an offset, perhaps a bias; group, FoothillPairs, whether there is an        \
   * offset): x w + bias, where w[k, n] = (codes[k, n] + offset[k / group, n]) * scale[k / group, n] in F32. scale and \
   * offset may have an extent of 1 on either axis. All but codes are any of F16, BF16 and F32. */                     \
  X(QUANT_MATMUL, QuantMatmul)

/* Whether each byte of a matrix holds two signed 4-bit codes, the lower half first, and along which axis. */
typedef enum FoothillPairs {
  FOOTHILL_PAIRS_NONE = 0,
  FOOTHILL_PAIRS_DOWN = 1,
  FOOTHILL_PAIRS_ACROSS = 2
} FoothillPairs;

#endif
