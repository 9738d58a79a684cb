#include "math/bisection.h"

#include <bit>

#include "ir/layout.h"
#include "math/indexed.h"
#include "math/pointwise.h"

namespace foothill {

Value placesAmong(Value sorted, Value values, AmongEquals side) {
  const int64_t length = sorted.extent(-1);
  Graph& g = *values.graph;
  if (length == 0) return full(g, values.shape(), 0, DType::kI64);
  const DType placeType = length <= INT32_MAX ? DType::kI32 : DType::kI64;
  const auto ifPast = [&](Value probe, int64_t yes, int64_t no) {
    return where(side == AmongEquals::kLast ? probe <= values : probe < values, g.constant(yes, placeType),
                 g.constant(no, placeType));
  };
  // The first probe leaves a power of two of places, at one end or the other.
  const auto count = static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(length)));
  Value at =
      ifPast(slice(sorted, -1, count - 1, 1), count > 1 ? length - count / 2 : 0, std::max<int64_t>(count / 2 - 1, 0));
  for (int64_t step = count / 4; step > 0; step /= 2) at = at + ifPast(gather(sorted, -1, at), step, -step);
  return where(isNaN(values), length, cast(at + ifPast(gather(sorted, -1, at), 1, 0), DType::kI64));
}

}  // namespace foothill
