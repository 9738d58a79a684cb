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
  X(89, ATTENTION, Attention, ACCUMULATED, (q, k, v, scale), (bias, hidden), (lowest, highest, present)) \
  /* Attention, for N sequences that each have their own lengths and band. `sequences`... holds the numbers of \
   * FoothillSequence for each, or for one if all B are alike. q's B is N, or it is 1 and their queries follow one \
   * another from the first row. So do the keys, unless there is a table. Other rows are never read, and their \
   * results are those of a query that sees nothing. i and j count from a sequence's own first query and key. \
   *   k, v         may be I8, and may have their last axis as two. \
   *   bias, hidden [N, H, i, j]. Here and in the scales, an extent is 1, which repeats, or else large enough. \
   *   keep         an F32 constant. The weights that dropout keeps are divided by it, and the others are 0; max and \
   *                sum are as without it. The scores are numbered by sequence, head, query and key. Score n is kept \
   *                if bit n of keptBits (U8 of rank 1, lowest first) is 1, or without those if the top 24 bits of \
   *                element n of RandomBits(seed, offset), as a fraction, are less than keep. \
   *   sinks        [H]. Each query has one more score, that of its head, with a value of 0. \
   *   table        I32 [N, M]. k and v are pages of T keys, and key j is row j % T of page table[n, j / T]. Only \
   *                the pages that a band reaches are read, and a bad one among them is FOOTHILL_FAULT. \
   *   keyTail      laid out as k. It lengthens each key to q's D. \
   *   keyScale...  [N, G, j, D or E]. A key or a value is (its code + offset) * scale. An offset needs a scale. \
   * q, k and v are not empty. */ \
  X(96, SEQUENCE_ATTENTION, SequenceAttention, ACCUMULATED, (q, k, v, scale), \
    (bias, hidden, keep, keptBits, seed, offset, sinks, table, keyTail, keyScale, keyOffset, valueScale, valueOffset), \
    (sequences, present)) \
  /* The gradients of q, k, v and bias, for floating k and v of rank 4. dy is the gradient of out, and dot is F32 \
   * [B, H, S, 1], the sum of dy * out. The weights are exp(score - max) / sum. Rows outside the sequences get zeros. \
   * The bias's is F32 [N, H, R, C], and may be empty. Score (i, j) is added to its element (i, j), or (0, j) if R is \
   * 1. If byDistance is 1, R is 1 and the element is (0, C - 1 + j - i), for j up to i. */ \
  X(97, SEQUENCE_ATTENTION_GRAD, SequenceAttentionGrad, ACCUMULATED, (q, k, v, scale, dy, max, sum, dot), \
    (bias, hidden, keep, keptBits, seed, offset), (byDistance, sequences, present))

/* Query i may see key j if j - i is at least LOWEST, and either j - i is at most HIGHEST or j is below PREFIX. */
typedef enum FoothillSequence {
  FOOTHILL_SEQUENCE_QUERIES = 0,
  FOOTHILL_SEQUENCE_KEYS = 1,
  FOOTHILL_SEQUENCE_LOWEST = 2,
  FOOTHILL_SEQUENCE_HIGHEST = 3,
  FOOTHILL_SEQUENCE_PREFIX = 4,
  FOOTHILL_SEQUENCE_NUMBERS = 5
} FoothillSequence;

#endif
