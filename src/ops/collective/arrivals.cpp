#include "ops/collective/arrivals.h"

#include "ir/layout.h"
#include "math/axis.h"
#include "math/bisection.h"
#include "math/indexed.h"
#include "math/pointwise.h"
#include "math/routing.h"

namespace foothill::ops {

Value placesOfArrivals(Value counts, Value firstOfRank, int64_t rows) {
  const Value endsOnArrival = flatten(scan(FOOTHILL_REDUCTION_SUM, counts, 0) + firstOfRank);
  const Value ends = scan(FOOTHILL_REDUCTION_SUM, flatten(counts), 0);
  const Value row = iota(*counts.graph, rows);
  const Value piece = placesAmong(ends, row, AmongEquals::kLast);
  const Value shift = selectAlong(endsOnArrival - ends, 0, minimum(piece, ends.count() - 1));
  return where(piece < ends.count(), row + shift, kNowhere);
}

}  // namespace foothill::ops
