#include "math/suppression.h"

#include <vector>

#include "ir/layout.h"
#include "math/axis.h"
#include "math/indexed.h"
#include "math/pointwise.h"

namespace foothill {
namespace {

// The first `count` true elements of each line.
Survivors firstTrue(Value flags, int64_t count) {
  const Value numbers = cast(flags, DType::kF32);
  const Ranked first = count == 1 ? argReduce(FOOTHILL_REDUCTION_MAX, numbers, 1) : topK(numbers, 1, count, true);
  return {first.indices, first.values > 0};
}

Value boxesAt(Value boxes, Value places) {
  return gather(boxes, 2, broadcastTo(places, Shape{boxes.extent(0), places.extent(0), places.extent(1)}));
}

}  // namespace

// Each round takes the best few boxes that are left, settles them among themselves, and drops all that lie too close to
// their survivors. It finds at least one survivor, and so the rounds are no more than the limit.
Survivors suppress(Value boxes, Value scores, Value eligible, int64_t limit,
                   FunctionRef<Value(Value, Value)> tooClose) {
  Graph& g = *boxes.graph;
  const int64_t lines = scores.extent(0), count = scores.extent(1), most = std::min(limit, count);
  if (most == 0 || lines == 0) {
    return {full(g, Shape{lines, limit}, 0, DType::kI64), full(g, Shape{lines, limit}, 0, DType::kBool)};
  }
  // Rounds of one box compare the fewest pairs, and wide rounds take the fewest nodes.
  constexpr int64_t kWideRound = 64;
  const int64_t width = most * 8 <= count ? 1 : std::min(kWideRound, count);
  const int64_t rounds = std::min(most, (count + width - 1) / width);

  const Value order = sort(scores, 1, true).indices, sorted = boxesAt(boxes, order);
  const Value isLater = unsqueeze(iota(g, width), 1) < iota(g, width);
  Value left = gather(eligible, 1, order);
  std::vector<Value> places, survive;
  for (int64_t round = 0; round < rounds; ++round) {
    const Survivors best = firstTrue(left, width);
    const Value close = pick(tooClose(unsqueeze(boxesAt(sorted, best.places), 3), unsqueeze(sorted, 2)), 0, 0);
    const Value spares =
        ~(isLater & gather(close, 2, broadcastTo(unsqueeze(best.places, 1), Shape{lines, width, width})));
    Value kept = best.valid;
    for (int64_t box = 0; box + 1 < width; ++box) kept = kept & (pick(spares, 1, box) | ~slice(kept, 1, box, 1));
    left = scatter(left & ~pick(amax(close & unsqueeze(kept, 2), 1), 1, 0), 1, best.places, g.constant(0, DType::kBool),
                   FOOTHILL_REDUCE_REPLACE);
    places.push_back(best.places);
    survive.push_back(kept);
  }
  const Survivors found = firstTrue(concat(survive, 1), most);
  const Value original = gather(order, 1, gather(concat(places, 1), 1, found.places));
  return {padAlong(where(found.valid, original, 0), 1, 0, limit - most), padAlong(found.valid, 1, 0, limit - most)};
}

}  // namespace foothill
