#include "ops/collective/deployment.h"

#include "math/axis.h"
#include "math/indexed.h"
#include "math/routing.h"
#include "ops/collective/arrivals.h"

namespace foothill::ops {
namespace {

Value loadActive(Graph& g, const Deployment& deployment, OptionalInput mask) {
  const Shape shape{deployment.tokens, deployment.choices};
  if (!mask) return full(g, shape, 1, DType::kBool);
  require::shapeIs(mask, Dims(shape).part(0, mask.rank()));
  return broadcastTo(withUnitAxes(g.load(mask), 2 - mask.rank()), shape);
}

// Each rank has expertsPerRank seats, of which a shared expert takes the first.
Value seatsOf(const Deployment& deployment, Value experts, Value active) {
  const int64_t perRank = deployment.expertsPerRank();
  const Value isRouted = (experts >= 0) & (experts < deployment.routedExperts);
  const Value routed = where(isRouted, experts + deployment.sharedRanks * perRank, kNowhere);
  if (deployment.sharedExperts == 0) return routed;
  const int64_t copies = deployment.copiesOfShared();
  const Value ranks = iota(*experts.graph, deployment.sharedExperts) * copies + deployment.group.rank() % copies;
  return concat({routed, where(amax(active, 1), ranks * perRank, kNowhere)}, 1);
}

}  // namespace

void Deployment::check(int64_t globalBs) const {
  require::within("sharedExpertRankNum", sharedRanks, 0, group.size() - 1);
  if (sharedRanks > 0 && (sharedExperts == 0 || sharedRanks % sharedExperts != 0)) {
    refuse("sharedExpertRankNum is {}, but must be a multiple of sharedExpertNum, {}", sharedRanks, sharedExperts);
  }
  if (const int64_t ranks = group.size() - sharedRanks; routedExperts % ranks != 0) {
    refuse("moeExpertNum is {}, but must divide among the {} ranks without a shared expert", routedExperts, ranks);
  }
  if (mostTokens < tokens || globalBs % group.size() != 0) {
    refuse("globalBs is {}, but must be 0, or {} times the most tokens on any rank, and this one has {}", globalBs,
           group.size(), tokens);
  }
}

int64_t Deployment::mostArrivals() const {
  if (group.rank() >= sharedRanks) return group.size() * capacity();
  return mostTokens * ((group.size() - 1 - group.rank() % copiesOfShared()) / copiesOfShared() + 1);
}

Value Deployment::placesOfRows(Value counts, int64_t rows) const {
  return placesOfArrivals(counts, iota(*counts.graph, group.size()) * capacity(), rows);
}

Value zeroIfWithin(Value numbers, int64_t most) { return sum(flatten(checkedIndex(numbers, most + 1) - numbers), 0); }

Departures departuresOf(Graph& g, const Deployment& deployment, Input expertIds, OptionalInput activeMask) {
  const Value active = loadActive(g, deployment, activeMask);
  const Value ids = g.load(expertIds, DType::kI64);
  const Value experts = where(active, ids, kNowhere);
  const Value seats = seatsOf(deployment, experts, active);
  const Shape allSeats{deployment.group.size(), deployment.expertsPerRank()};
  const Routes routes = routesTo(seats, 0, elementCount(allSeats));

  // Places in the sorted order, and then among the rows for each rank.
  const int64_t capacity = deployment.capacity();
  const Value begins = routes.ends - routes.counts;
  const Value firstOfRank = slice(reshape(begins, allSeats), 1, 0, 1);
  const Value ends = reshape(routes.ends, allSeats) - firstOfRank;
  const Value load = slice(ends, 1, allSeats[1] - 1, 1);
  const Value keptEnds = minimum(ends, capacity);
  const Value keptBegins = padAlong(keptEnds, 1, 1, -1);
  const Value row = iotaAlong(g, Shape{allSeats[0], capacity}, 1);
  const Value placeOfRow = flatten(where(row < load, firstOfRank + row, kNowhere));

  const auto ofChoices = [&](Value ofSeats) { return reshape(rowsOrZeros(ofSeats, flatten(seats)), seats.shape()); };
  return {
      .experts = experts,
      .counts = keptEnds - keptBegins,
      .choiceOfRow = rowsOrZeros(routes.order + 1, placeOfRow) - 1,
      .firstRow = ofChoices(flatten(iotaAlong(g, allSeats, 0) * capacity + keptBegins) + 1) - 1,
      .turn = maximum(reshape(routes.rowOfChoice, seats.shape()) - ofChoices(begins), 0),
      .zeroIfLawful = zeroIfWithin(where(active, ids, 0), deployment.allExperts - 1) + zeroIfWithin(load, capacity)};
}

}  // namespace foothill::ops
