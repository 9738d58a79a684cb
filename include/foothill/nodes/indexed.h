/* Composites that follow indices or masks. Each index is checked against its own axis, as for the basic nodes. */
#ifndef FOOTHILL_NODES_INDEXED_H
#define FOOTHILL_NODES_INDEXED_H
/* clang-format off */

#define FOOTHILL_INDEX_COMPOSITES(X) \
  /* In these two, the indices have rank 1 and one length, and serve `axis` and the axes after it. */ \
  /* (indices...): self, with one axis for the slices that the indices name in place of theirs. */ \
  X(90, GATHER_ND, GatherNd, EXACT, (self, indices), (), (axis, wrap)) \
  /* (indices...; reduce: FoothillReduce): self, with updates combined into those slices in order. */ \
  X(91, SCATTER_ND, ScatterNd, EXACT, (self, updates, indices), (), (axis, reduce, wrap)) \
  /* (x; from, to: I32 [S, E]; weights: F32 [S, E]): zeros, to whose slice to[e] on axis each entry adds weights[e] \
   * times slice from[e] of x. A `to` of -1 adds nothing. S is 1, or else the first extent of x, each index of which \
   * then has its own entries. No input is empty, and x and the output are any of F16, BF16 and F32. */ \
  X(105, WEIGHTED_SUMS, WeightedSums, ACCUMULATED, (x, from, to), (weights), (axis)) \
  /* The next two take a BOOL mask of rank 1 that is not empty, and give (items, count: I64 of rank 0). The count is \
   * that of the true elements. Items that it does not reach may have any bits. \
   * (extents...): the I64 coordinates of the true elements in a tensor of those extents, as many as there is room \
   * for. Those of each element lie together, or if byAxis is 1 those of each axis, and there is room for all. */ \
  X(107, NONZERO, Nonzero, EXACT, (mask), (), (byAxis, extents)) \
  /* the elements of x at the places where the mask is true. */ \
  X(108, MASKED_SELECT, MaskedSelect, EXACT, (x, mask), (), ()) \
  /* (x: F16, BF16 or F32 [R, C]; from: I64 [E]; bounds: I64 [B + 1], which never fall and lie from 0 to E; weights: \
   * F32 [E]) -> (sums: any of those three [B, C], bags: I64 [E]): row b is the sum of weights[e] times row from[e] of x, \
   * for e from bounds[b] up to bounds[b + 1]. bags[e] is the last b below B with bounds[b] <= e, or -1. Nothing is \
   * empty. */ \
  X(117, BAG_SUMS, BagSums, ACCUMULATED, (x, from, bounds), (weights), ()) \
  /* (x: U8 of rank 1): the bits of each byte, lowest first, as BOOL. */ \
  X(118, UNPACK_BITS, UnpackBits, EXACT, (x), (), ())

#endif
