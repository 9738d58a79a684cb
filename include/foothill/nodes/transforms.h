/* Composites for linear maps whose matrices are too large to write out. They are of the class Accumulated. */
#ifndef FOOTHILL_NODES_TRANSFORMS_H
#define FOOTHILL_NODES_TRANSFORMS_H
/* clang-format off */

#define FOOTHILL_TRANSFORM_COMPOSITES(X) \
  /* (x: F32, F64, C64 or C128 [B, M, N]) -> C64 or C128 [B, M, at most N]: y[b, m, k] = the sum of x[b, m, n] \
   * e^(-2 pi i n k / N), computed in F64. */ \
  X(103, FOURIER, Fourier, ACCUMULATED, (x), (), ()) \
  /* (x: F32 [N, H, W, C], image: I64 [R], from 0 to N - 1, rows: F32 [R, P, H], columns: F32 [R, Q, W]) -> \
   * [R, P, Q, C]: y[r, p, q] = the sum of rows[r, p, h] columns[r, q, w] x[image[r], h, w], over the weights that are \
   * not 0. If transposed, x and the result change shapes, and the same terms flow the other way. */ \
  X(104, REGIONS, Regions, ACCUMULATED, (x, image, rows, columns), (), (transposed)) \
  /* (x: F32 [N, C, H, W]; rows, columns: F32 [N, P], each within 2^24 of 0 or NaN) -> [N, C, P]: the sum of x[n, c, h, w] \
   * (1 - |row - h|) (1 - |column - w|) over those of the four places from (floor(row), floor(column)) on that lie in the \
   * image, or NaN if a coordinate is. Nothing is empty, and I32 holds H * W. */ \
  X(119, BILINEAR_SAMPLES, BilinearSamples, ACCUMULATED, (x, rows, columns), (), ()) \
  /* Its gradients, with grad: F32 [N, C, P]: that of x, to which a NaN coordinate adds nothing; and those of rows and of \
   * columns, each of which is NaN where the other coordinate is. H * W is below 2^29. */ \
  X(124, BILINEAR_SPREAD, BilinearSpread, ACCUMULATED, (grad, rows, columns), (), ()) \
  X(125, BILINEAR_SLOPES, BilinearSlopes, ACCUMULATED, (x, rows, columns, grad), (), ()) \
  /* (a: F32 [B, M, K], b: F32 [B, N, K]; power: 1 or 2) -> [B, M, N]: the sum over k of |a[m, k] - b[n, k]| to that \
   * power. Nothing is empty. */ \
  X(120, DISTANCES, Distances, ACCUMULATED, (a, b), (), (power))

#endif
