/* Composites that follow indices, of the class Exact. The indices have rank 1 and one length, and serve `axis` and the
 * axes after it. Each is checked against its own axis, as for the basic nodes. */
#ifndef FOOTHILL_NODES_INDEXED_H
#define FOOTHILL_NODES_INDEXED_H

#define FOOTHILL_INDEX_COMPOSITES(X)                                                                                  \
  /* (self, indices...; axis, wrap): self, with one axis for the slices that the indices name in place of theirs. */  \
  X(GATHER_ND, GatherNd)                                                                                              \
  /* (self, updates, indices...; axis, FoothillReduce, wrap): self, with updates combined into those slices in order. \
   */                                                                                                                 \
  X(SCATTER_ND, ScatterNd)

#endif
