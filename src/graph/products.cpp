#include "graph/products.h"

#include "base/error.h"
#include "graph/layout.h"

namespace foothill {

Value matmul(Value a, Value b, DType result, Value bias) {
  Shape shape(a.shape().part(0, a.rank() - 2));
  if (a.extent(-1) != b.extent(-2) || !broadcastInto(shape, b.shape().part(0, b.rank() - 2))) {
    refuse("matrices of shapes {} and {} cannot be multiplied", a.shape(), b.shape());
  }
  shape.push(a.extent(-2));
  shape.push(b.extent(-1));
  if (a.extent(-1) == 0) return broadcastTo(bias ? cast(bias, result) : a.graph->constant(0, result), shape);
  const Value inputs[] = {a, b, bias};
  return a.graph->node(FOOTHILL_OP_MATMUL, {inputs, inputs + (bias ? 3 : 2)}, result, shape);
}

}  // namespace foothill
