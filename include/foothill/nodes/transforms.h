/* Composites for linear maps whose matrices are too large to write out. They are of the class Accumulated. */
#ifndef FOOTHILL_NODES_TRANSFORMS_H
#define FOOTHILL_NODES_TRANSFORMS_H
/* clang-format off */

#define FOOTHILL_TRANSFORM_COMPOSITES(X) \
  /* (x: F32, F64, C64 or C128 [M, N]) -> C64 or C128 [M, at most N]: y[m, k] = the sum of x[m, n] e^(-2 pi i n k / N), \
   * computed in F64. */ \
  X(103, FOURIER, Fourier, ACCUMULATED, (x), (), ()) \
  /* (x: F32 [N, H, W, C], image: I64 [R], from 0 to N - 1, rows: F32 [R, P, H], columns: F32 [R, Q, W]) -> \
   * [R, P, Q, C]: y[r, p, q] = the sum of rows[r, p, h] columns[r, q, w] x[image[r], h, w], over the weights that are \
   * not 0. If transposed, x and the result change shapes, and the same terms flow the other way. */ \
  X(104, REGIONS, Regions, ACCUMULATED, (x, image, rows, columns), (), (transposed))

#endif
