/* Attention and its rotations. Floating inputs and results are any of F16, BF16 and F32. */
#ifndef FOOTHILL_NODES_ATTENTION_H
#define FOOTHILL_NODES_ATTENTION_H
/* clang-format off */

#define FOOTHILL_ATTENTION_COMPOSITES(X) \
  /* x * cos + r * sin in F32. The last axis is cut into pairs of runs (p, q), each run `span` long, and r has (-q, \
   * p) in their place. cos and sin broadcast to x on the other axes. */ \
  X(88, ROPE, Rope, EXACT, (x, cos, sin), (), (span)) \
  /* (q: [B, H, S, D], k: [B, G, T, D], v: [B, G, T, E], scale: an F32 constant, hidden: \
   * BOOL, I8 or U8) -> (out: [B, H, S, E], max and sum: F32 [B, H, S, 1]). \
   * Head h uses head h / (H / G) of k and v. The scores are q k^T * scale + bias, where bias and hidden are [B, H, \
   * S, T]. Query i sees key j if j - i is from lowest to highest, hidden is 0 and bias is not -inf. Over the keys \
   * that it sees, max is the greatest score, sum that of exp(score - max), and out the mean of v with those weights. \
   * If it sees none, they are -inf, 0 and 0. No extent is 0. */ \
  X(89, ATTENTION, Attention, ACCUMULATED, (q, k, v, scale), (bias, hidden), (lowest, highest, present))

#endif
