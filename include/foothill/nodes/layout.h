/* Nodes that only place elements. All are of the class Exact, and take any dtype unless a line says otherwise. */
#ifndef FOOTHILL_NODES_LAYOUT_H
#define FOOTHILL_NODES_LAYOUT_H

#define FOOTHILL_LAYOUT_OPS(X)                                                                                         \
  /* (x: a temporary or a constant; offset, a stride for each axis of the output): for each position p, element number \
   * offset + sum(p[axis] * stride[axis]) of x, counted in row-major order. */                                         \
  X(VIEW, View)                                                                                                        \
  /* (x, fill: a constant; a count for each axis): x, moved on by that many places along each axis, amid fill. */      \
  X(PAD, Pad)                                                                                                          \
  /* (x...; axis): the inputs, one after another along axis. */                                                        \
  X(CONCAT, Concat)                                                                                                    \
  /* (): 0, 1, 2 and so on, of rank 1, as I32 or I64. */                                                               \
  X(IOTA, Iota)

#endif
