#include "math/bisection.h"

#include <bit>

#include "ir/layout.h"
#include "math/indexed.h"
#include "math/pointwise.h"

namespace foothill {

Value placesAmong(Value sorted, Value values, AmongEquals side) {
  const int64_t length = sorted.extent(-1);
  Value before = full(*values.graph, values.shape(), 0, DType::kI64);
  for (auto step = static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(length))); step > 0; step /= 2) {
    const Value further = minimum(before + step, length);
    const Value probe = gather(sorted, -1, further - 1);
    before = where((side == AmongEquals::kLast ? probe <= values : probe < values) | isNaN(values), further, before);
  }
  return before;
}

}  // namespace foothill
