/* Windows that move over images. */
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
  X(95, TRANSPOSED_CONVOLUTION, TransposedConvolution, ACCUMULATED, (y, w), (bias), (stride, dilation, padding)) \
  /* Those two, but a finite result may also err by 2^-16 of the sum of |w| times the greatest |x| or |y| within 4 \
   * places of its window, which leaves room for Winograd's method. */ \
  X(110, RELAXED_CONVOLUTION, RelaxedConvolution, ACCUMULATED, (x, w), (bias), (stride, dilation, padding)) \
  X(111, RELAXED_TRANSPOSED_CONVOLUTION, RelaxedTransposedConvolution, ACCUMULATED, (y, w), (bias), \
    (stride, dilation, padding)) \
  /* (x: F16, BF16 or F32 [P, H, W]; a size, a stride, a dilation and a padding for each of two axes) -> (values, \
   * places: I32): the greatest element of each window, as for Reduce, and the first place h * W + w of an equal one, \
   * or that of the last NaN. A window without elements gives -inf and H * W - 1. A size of 0 means that window o of \
   * O runs from floor(o * H / O) up to ceil((o + 1) * H / O). */ \
  X(109, WINDOW_MAXIMA, WindowMaxima, EXACT, (x), (), (size, stride, dilation, padding))

#endif
