/* Nodes that only place elements. All are of the class Exact, and take any dtype unless a line says otherwise. */
#ifndef FOOTHILL_NODES_LAYOUT_H
#define FOOTHILL_NODES_LAYOUT_H
/* clang-format off */

#define FOOTHILL_LAYOUT_OPS(X) \
  /* (x: a temporary or a constant; offset, a stride for each axis of the output): for each position p, element \
   * number offset + sum(p[axis] * stride[axis]) of x, counted in row-major order. */ \
  X(61, VIEW, View, EXACT, (x), (), (offset, strides)) \
  /* (x, fill: a constant; a count for each axis): x, moved on by that many places along each axis, amid fill. */ \
  X(62, PAD, Pad, EXACT, (x, fill), (), (before)) \
  /* (parts...): the parts, one after another along axis. */ \
  X(63, CONCAT, Concat, EXACT, (parts), (), (axis)) \
  /* 0, 1, 2 and so on, of rank 1, as I32 or I64. */ \
  X(64, IOTA, Iota, EXACT, (), (), ())

#endif
