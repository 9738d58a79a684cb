/* Composites that follow indices, of the class Exact. The indices have rank 1 and one length, and serve `axis` and the
 * axes after it. Each is checked against its own axis, as for the basic nodes. */
#ifndef FOOTHILL_NODES_INDEXED_H
#define FOOTHILL_NODES_INDEXED_H
/* clang-format off */

#define FOOTHILL_INDEX_COMPOSITES(X) \
  /* (indices...): self, with one axis for the slices that the indices name in place of theirs. */ \
  X(90, GATHER_ND, GatherNd, EXACT, (self, indices), (), (axis, wrap)) \
  /* (indices...; reduce: FoothillReduce): self, with updates combined into those slices in order. */ \
  X(91, SCATTER_ND, ScatterNd, EXACT, (self, updates, indices), (), (axis, reduce, wrap))

#endif
