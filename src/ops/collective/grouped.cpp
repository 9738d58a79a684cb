// The experts' products, with the AlltoAllv that brings their rows or takes the results back.
#include <numeric>

#include "math/axis.h"
#include "math/indexed.h"
#include "math/routing.h"
#include "math/segments.h"
#include "ops/collective/arrivals.h"
#include "ops/collective/sides.h"
#include "ops/common/optional_outputs.h"
#include "ops/common/product_terms.h"

namespace foothill::ops {
namespace {

// sendCounts or recvCounts: for each rank, the rows of each expert.
class RowCounts {
 public:
  RowCounts(const SharedGroupedProduct& call, IntArray counts) : counts_(counts), experts_(call.gmmWeight.shape()[0]) {
    requireOfGroup("epWorldSize", call.epWorldSize, call.group.size(), call.group);
    if (counts.count() % call.epWorldSize != 0 || counts.count() / call.epWorldSize != experts_) {
      refuse("{} has {} members, but must have one for each of {} experts on each of {} ranks", counts.name(),
             counts.count(), experts_, call.epWorldSize);
    }
    for (auto first = counts.begin(); first != counts.end(); first += experts_) {
      ofRanks_.push_back(std::accumulate(first, first + experts_, int64_t{0}));
    }
  }

  const std::vector<int64_t>& ofRanks() const { return ofRanks_; }
  int64_t total() const { return std::accumulate(ofRanks_.begin(), ofRanks_.end(), int64_t{0}); }
  void requireTotalOf(Input x) const {
    if (total() == x.shape()[0]) return;
    refuse("{} adds up to {}, but {} has {} rows", counts_.name(), total(), x.name(), x.shape()[0]);
  }

  struct ByExpert {
    Value places;  // of each row, in the order of ranks
    Value ends;
  };
  ByExpert byExpert(Graph& g) const {
    const Value counts = transpose(reshape(wholeNumbers(g, counts_), Shape{std::ssize(ofRanks_), experts_}));
    const Value ofRanks = sum(counts, 0);
    return {placesOfArrivals(counts, scan(FOOTHILL_REDUCTION_SUM, ofRanks, 1) - ofRanks, total()),
            scan(FOOTHILL_REDUCTION_SUM, flatten(sum(counts, 1)), 0)};
  }

 private:
  IntArray counts_;
  int64_t experts_;
  std::vector<int64_t> ofRanks_;
};

// The product of the two sides' scales, as [count, 1, 1], or nothing for sides that are not codes.
Value loadJointScale(Graph& g, Input x, OptionalInput xScale, OptionalInput weightScale, int64_t count) {
  if (!kFloat8.contains(x.dtype())) return {};
  const auto load = [&](Input scale) {
    requireFor(x.name(), scale);
    require::shapeIs(scale, Shape{scale.count() == 1 ? 1 : count});
    return g.load(scale);
  };
  const Value left = load(xScale);
  return withUnitAxes(broadcastTo(left * load(weightScale), Shape{count}), 2);
}

Value timesExperts(Value rows, Value ends, const SharedGroupedProduct& call) {
  Graph& g = *rows.graph;
  const MatrixStack stack{loadWeights(g, call.gmmWeight, rows.extent(1), call.transGmmWeight), {}};
  const Value scale = loadJointScale(g, call.gmmX, call.gmmXScale, call.gmmWeightScale, ends.count());
  return matmulByRows(rows, ends, {}, stack, {.columnScale = scale}, call.gmmY.dtype());
}

void storeSharedExpert(Graph& g, const SharedGroupedProduct& call) {
  if (!call.mmX && !call.mmWeight && !call.mmY && !call.mmXScale && !call.mmWeightScale) return;
  for (const Operand* tensor : {&call.mmX, &call.mmWeight, &call.mmY}) requireFor("a shared expert", *tensor);
  if (kFloat8.contains(call.mmX.dtype())) {
    require::within("mmXQuantMode", call.mmXQuantMode, kPerTensor, kPerTensor);
    require::within("mmWeightQuantMode", call.mmWeightQuantMode, kPerTensor, kPerTensor);
  }
  const Value x = g.strided(call.mmX);
  const QuantizedMatrix weights = loadWeights(g, call.mmWeight, x.extent(1), call.transMmWeight);
  const Value scale = loadJointScale(g, call.mmX, call.mmXScale, call.mmWeightScale, 1);
  storeWhole(scaledMatmul(x, weights, {.columnScale = scale ? flatten(scale) : scale}, call.mmY.dtype()), call.mmY);
}

void storeProductsOfArrivals(Graph& g, const SharedGroupedProduct& call) {
  const RowCounts sent(call, call.sendCounts);
  const RowCounts received(call, call.recvCounts);
  sent.requireTotalOf(call.gmmX);
  if (call.group.size() == 1) received.requireTotalOf(call.gmmX);
  const RowCounts::ByExpert order = received.byExpert(g);
  const Value arrivals = call.group.allToAll(g.strided(call.gmmX), sent.ofRanks(), received.ofRanks());
  const Value rows = selectAlong(arrivals, 0, order.places);
  storeWhole(timesExperts(rows, order.ends, call), call.gmmY);
  if (const Operand out = outputIf(call.permuteOutFlag, call.permuteOut)) storeWhole(rows, out);
  storeSharedExpert(g, call);
}

void storeReturnedProducts(Graph& g, const SharedGroupedProduct& call) {
  const RowCounts sent(call, call.sendCounts);
  const RowCounts received(call, call.recvCounts);
  sent.requireTotalOf(call.gmmX);
  if (call.group.size() == 1) received.requireTotalOf(call.gmmX);
  const RowCounts::ByExpert order = sent.byExpert(g);
  const Value results = timesExperts(g.strided(call.gmmX), order.ends, call);
  const Value byRank = selectAlong(results, 0, placesOf(order.places, sent.total()));
  storeWhole(call.group.allToAll(byRank, sent.ofRanks(), received.ofRanks()), call.gmmY);
  storeSharedExpert(g, call);
}

constexpr Rules kGroupedTradeRules{
    kAccumulated,
    {rule::sameDType("gmmX permuteOut"), rule::rank("gmmX mmX mmWeight", 2), rule::rank("gmmWeight", 3),
     rule::notEmpty("gmmWeight"), rule::extent("gmmWeight", 0, 1, 32).on(kChips),
     rule::extent("gmmX gmmY", 1, 1, 65535).on(kChips), rule::extent("mmX", 1, 1, 12288).on(kChips),
     rule::range("sendCounts recvCounts", 0, INT32_MAX), rule::length("sendCounts recvCounts", 1, 256).on(kChips),
     rule::words("commMode", "ai_cpu aiv ccu"), rule::absent("sendCountsTensor recvCountsTensor")}};

}  // namespace

extern constexpr Rules aclnnAlltoAllvGroupedMatMulRules{
    kAccumulated,
    {rule::dtypes("gmmX mmX", {.any = kSingleOrHalf, .chips = kHalves}), rule::sameDType("gmmX gmmWeight gmmY"),
     rule::sameDType("mmX mmWeight mmY"), rule::like(kGroupedTradeRules)}};
extern constexpr Rules aclnnAlltoAllvGroupedMatMulV2Rules = aclnnAlltoAllvGroupedMatMulRules;
extern constexpr Rules aclnnGroupedMatMulAlltoAllvRules = aclnnAlltoAllvGroupedMatMulRules;
extern constexpr Rules aclnnGroupedMatMulAlltoAllvV2Rules = aclnnAlltoAllvGroupedMatMulRules;

void aclnnAlltoAllvGroupedMatMul(Graph& g, const SharedGroupedProduct& call) { storeProductsOfArrivals(g, call); }
void aclnnAlltoAllvGroupedMatMulV2(Graph& g, const SharedGroupedProduct& call) { storeProductsOfArrivals(g, call); }
void aclnnGroupedMatMulAlltoAllv(Graph& g, const SharedGroupedProduct& call) { storeReturnedProducts(g, call); }
void aclnnGroupedMatMulAlltoAllvV2(Graph& g, const SharedGroupedProduct& call) { storeReturnedProducts(g, call); }

extern constexpr Rules aclnnAlltoAllvQuantGroupedMatMulRules{
    kAccumulated,
    {rule::dtypes("gmmX gmmWeight mmX mmWeight", kFloat8),
     rule::dtypes("gmmXScale gmmWeightScale mmXScale mmWeightScale", {DType::kF32}),
     rule::dtypes("gmmY mmY", {.any = kSingleOrHalf, .chips = kHalves}), rule::like(kGroupedTradeRules),
     rule::oneOf("gmmXQuantMode gmmWeightQuantMode", {kPerTensor}),
     rule::oneOf("mmXQuantMode mmWeightQuantMode", {kUnscaled, kPerTensor}),
     rule::range("commQuantMode groupSize", 0, 0), rule::range("commQuantDtype", -1, -1),
     rule::absent("commQuantScale")},
    k910B};
extern constexpr Rules aclnnAlltoAllvQuantGroupedMatMulV2Rules = aclnnAlltoAllvQuantGroupedMatMulRules;
extern constexpr Rules aclnnQuantGroupedMatMulAlltoAllvRules = aclnnAlltoAllvQuantGroupedMatMulRules;
extern constexpr Rules aclnnQuantGroupedMatMulAlltoAllvV2Rules = aclnnAlltoAllvQuantGroupedMatMulRules;

void aclnnAlltoAllvQuantGroupedMatMul(Graph& g, const SharedGroupedProduct& call) { storeProductsOfArrivals(g, call); }
void aclnnAlltoAllvQuantGroupedMatMulV2(Graph& g, const SharedGroupedProduct& call) {
  storeProductsOfArrivals(g, call);
}
void aclnnQuantGroupedMatMulAlltoAllv(Graph& g, const SharedGroupedProduct& call) { storeReturnedProducts(g, call); }
void aclnnQuantGroupedMatMulAlltoAllvV2(Graph& g, const SharedGroupedProduct& call) { storeReturnedProducts(g, call); }

}  // namespace foothill::ops
