/* Convolution, of the class Accumulated. */
#ifndef FOOTHILL_NODES_CONVOLUTION_H
#define FOOTHILL_NODES_CONVOLUTION_H
/* clang-format off */

/* The groups have an axis of their own, so the gradient for the weights is this node on other views. */
#define FOOTHILL_CONVOLUTION_OPS(X) \
  /* (x: [N, G, C, I...], w: [G, M, C, K...], and perhaps a bias: [G, M]; a stride, a dilation and a padding for each \
   * of 1 to 3 axes in turn) -> F32 [N, G, M, O...]: bias[g, m] plus the sum over c and k of w[g, m, c, k] * x[n, g, \
   * c, o * stride + k * dilation - padding], where x is 0 outside its bounds. A padding may be negative. No input is \
   * empty, and each is F16, BF16 or F32. */ \
  X(77, CONVOLUTION, Convolution, ACCUMULATED, (x, w), (bias), (stride, dilation, padding))

#define FOOTHILL_CONVOLUTION_COMPOSITES(X) \
  /* (y: [N, G, M, O...], w: [G, M, C, K...], and perhaps a bias: [G, C]; attributes as for Convolution) -> F32 \
   * [N, G, C, I...]: bias[g, c] plus the sum of w[g, m, c, k] * y[n, g, m, o] over those m, k and o for which \
   * o * stride + k * dilation - padding is the position i. There are no other terms, not even zeros. No padding is \
   * negative, no input is empty, and each is F16, BF16 or F32. */ \
  X(95, TRANSPOSED_CONVOLUTION, TransposedConvolution, ACCUMULATED, (y, w), (bias), (stride, dilation, padding))

#endif
