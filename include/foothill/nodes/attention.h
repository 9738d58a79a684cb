/* Attention and its rotations. Floating inputs and results are any of F16, BF16 and F32. */
#ifndef FOOTHILL_NODES_ATTENTION_H
#define FOOTHILL_NODES_ATTENTION_H

#define FOOTHILL_ATTENTION_COMPOSITES(X)                                                                               \
  /* (x, cos, sin; span): x * cos + r * sin in F32. The last axis is cut into pairs of runs (p, q), each run `span`    \
   * long, and r has (-q, p) in their place. cos and sin broadcast to x on the other axes. Exact. */                   \
  X(ROPE, Rope)                                                                                                        \
  /* (q: [B, H, S, D], k: [B, G, T, D], v: [B, G, T, E], scale: an F32 constant, perhaps a bias, perhaps hidden: BOOL, \
   * I8 or U8; lowest, highest, whether there is a bias) -> (out: [B, H, S, E], max and sum: F32 [B, H, S, 1]).        \
   * Head h uses head h / (H / G) of k and v. The scores are q k^T * scale + bias, where bias and hidden are           \
   * [B, H, S, T]. Query i sees key j if j - i is from lowest to highest, hidden is 0 and bias is not -inf. Over the   \
   * keys that it sees, max is the greatest score, sum that of exp(score - max), and out the mean of v with those      \
   * weights. If it sees none, they are -inf, 0 and 0. No extent is 0. Accumulated. */                                 \
  X(ATTENTION, Attention)

#endif
