/* The kinds of node. A backend declines a graph with a kind that it does not know. Each kind is one line of a list:
 *
 *   X(number, ENUMERATOR, Name, class of result, (inputs), (optional inputs), (attributes))
 *
 * A kind keeps its number and its meaning in every release. It has one output unless its comment names more. Where
 * the comment says "...", the last input or attribute is followed by more of its sort.
 *
 * The optional inputs that are given follow the others, in order, and absent ones are left out. If the last attribute
 * is `present`, its bit i tells whether optional input i is given; the last optional input has no bit, and is given if
 * an input remains. A kind without that attribute has an optional input only with all those before it.
 *
 * Elementwise nodes broadcast their inputs, right-aligned, to the shape of their output. Unless a line says
 * otherwise, inputs and output share one dtype. F16 and BF16 are widened to F32, computed there and rounded once; a
 * constant input of such a node may be F32. Integers wrap. Any non-zero byte is a true BOOL. Floating arithmetic is
 * IEEE, to nearest even, with subnormals, and fused only where fma is written.
 *
 * Each node has a class of result:
 *   Exact        the same bits on every backend, NaN payloads aside.
 *   Function     within a stated number of ulps of the true value, and exact on special values.
 *   Accumulated  summed in F32 or wider, within a stated bound that does not grow in proportion to the terms.
 * In every class, one backend on one machine gives the same bits on every run and at every thread count.
 *
 * A composite is a node that other nodes can express. A backend that declines a graph is offered it again with kinds of
 * composite expanded, the fewest first and at last all, so none need be implemented. */
#ifndef FOOTHILL_NODES_H
#define FOOTHILL_NODES_H

#include "nodes/attention.h"
#include "nodes/axis.h"
#include "nodes/basic.h"
#include "nodes/checks.h"
#include "nodes/convolution.h"
#include "nodes/indexed.h"
#include "nodes/layout.h"
#include "nodes/pointwise.h"
#include "nodes/products.h"
#include "nodes/random.h"
#include "nodes/recurrent.h"
#include "nodes/transforms.h"

/* clang-format off */
/* The primitives that are neither basic nor elementwise. */
#define FOOTHILL_STRUCTURED_OPS(X) \
  FOOTHILL_LAYOUT_OPS(X) \
  FOOTHILL_RANDOM_OPS(X) \
  FOOTHILL_AXIS_OPS(X) \
  FOOTHILL_PRODUCT_OPS(X) \
  FOOTHILL_CONVOLUTION_OPS(X)

#define FOOTHILL_COMPOSITE_OPS(X) \
  FOOTHILL_POINTWISE_COMPOSITES(X) \
  FOOTHILL_AXIS_COMPOSITES(X) \
  FOOTHILL_RANDOM_COMPOSITES(X) \
  FOOTHILL_CHECK_COMPOSITES(X) \
  FOOTHILL_PRODUCT_COMPOSITES(X) \
  FOOTHILL_ATTENTION_COMPOSITES(X) \
  FOOTHILL_INDEX_COMPOSITES(X) \
  FOOTHILL_RECURRENT_COMPOSITES(X) \
  FOOTHILL_TRANSFORM_COMPOSITES(X) \
  FOOTHILL_CONVOLUTION_COMPOSITES(X)

#define FOOTHILL_OPS(X) \
  FOOTHILL_BASIC_OPS(X) \
  FOOTHILL_EXACT_OPS(X) \
  FOOTHILL_FUNCTION_OPS(X) \
  FOOTHILL_STRUCTURED_OPS(X) \
  FOOTHILL_COMPOSITE_OPS(X)
/* clang-format on */

#define FOOTHILL_OP_ENUMERATOR(number, upper, ...) FOOTHILL_OP_##upper = (number),
#define FOOTHILL_OP_ONE_MORE(...) +1 /* NOLINT(bugprone-macro-parentheses) */
typedef enum FoothillOp {
  FOOTHILL_OPS(FOOTHILL_OP_ENUMERATOR) FOOTHILL_OP_COUNT = 0 FOOTHILL_OPS(FOOTHILL_OP_ONE_MORE)
} FoothillOp;
#undef FOOTHILL_OP_ONE_MORE
#undef FOOTHILL_OP_ENUMERATOR

#endif
