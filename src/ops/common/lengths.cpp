#include "ops/common/lengths.h"

#include <algorithm>

#include "math/axis.h"
#include "math/bisection.h"
#include "math/checks.h"
#include "math/indexed.h"

namespace foothill::ops {

std::vector<int64_t> lengthsFromTotals(IntArray totals, int64_t room) {
  if (totals.empty()) refuse("{} is not given, but packed sequences need their running totals", totals.name());
  std::vector<int64_t> lengths(totals.size());
  size_t used = totals.size();
  while (used > 0 && totals[used - 1] == 0) --used;
  for (size_t item = 0; item < used; ++item) {
    const int64_t before = item == 0 ? 0 : totals[item - 1];
    if (totals[item] < before || totals[item] > room) {
      refuse("{}[{}] is {}, but as a running total of lengths it must be from {} to {}", totals.name(), item,
             totals[item], before, room);
    }
    lengths[item] = totals[item] - before;
  }
  return lengths;
}

std::vector<int64_t> lengthsOfEach(OptionalIntArray lengths, int64_t count, int64_t room) {
  if (lengths.size() > 1 && lengths.count() < count) {
    refuse("{} has {} members, but must have 1, or one for each of {} sequences", lengths.name(), lengths.size(),
           count);
  }
  std::vector<int64_t> each(static_cast<size_t>(count), room);
  for (size_t item = 0; !lengths.empty() && item < each.size(); ++item) {
    each[item] = lengths[lengths.size() == 1 ? 0 : item];
    require::within(lengths.name(), each[item], 0, room);
  }
  return each;
}

Value lengthsAsValue(Graph& g, List<int64_t> lengths) {
  std::vector<Value> runs;
  for (auto first = lengths.begin(); first != lengths.end();) {
    const auto end = std::find_if(first, lengths.end(), [&](int64_t length) { return length != *first; });
    runs.push_back(broadcastTo(g.constant(Scalar::ofInteger(*first), DType::kI64), Shape{end - first}));
    first = end;
  }
  return concat(runs, 0);
}

PlacesInSequences placesInSequences(Value lengths, int64_t rows) {
  const Value row = iota(*lengths.graph, rows);
  const Value ends = scan(FOOTHILL_REDUCTION_SUM, lengths, 0);
  const Value sequence = minimum(placesAmong(ends, row, AmongEquals::kLast), lengths.count() - 1);
  return {sequence, row - selectAlong(ends - lengths, 0, sequence)};
}

Value beginningsOf(Value lengths) { return scan(FOOTHILL_REDUCTION_SUM, lengths, 0) - lengths; }

Value loadLengths(Graph& g, Input given, bool areTotals, int64_t room) {
  const Value numbers = g.load(given, DType::kI64);
  const Value lengths = areTotals ? numbers - padAlong(numbers, 0, 1, -1) : numbers;
  return checked(lengths, (lengths >= 0) & (numbers <= room), FOOTHILL_REQUIREMENT_SEQUENCE);
}

}  // namespace foothill::ops
