// The experts' products, with the AlltoAllv that brings their rows or takes the results back.
#include <numeric>

#include "math/axis.h"
#include "math/indexed.h"
#include "math/routing.h"
#include "math/segments.h"
#include "ops/collective/arrivals.h"
#include "ops/collective/sides.h"
#include "ops/common/group_size.h"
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

// The two sides of the routed experts' product, or of the shared expert's.
struct ExpertSides {
  Input x;
  Input weight;
  OptionalInput xScale;
  OptionalInput weightScale;
  bool transposed;
  GroupSize sizes;

  // MX scales go into the sides.
  Value rows(Graph& g) const {
    if (!isMxScale(xScale)) return loadCodes(g, x);
    return withBlockScales(loadCodes(g, x), xScale, -1, {sizes.depth, sizes.rows});
  }
  QuantizedMatrix weights(Graph& g) const {
    const QuantizedMatrix codes = loadWeights(g, weight, x.shape()[1], transposed);
    if (!isMxScale(weightScale)) return codes;
    return {withBlockScales(codes.codes, weightScale, -2, {sizes.depth, sizes.columns}, transposed)};
  }
  // The product of any others, as [count, 1, 1].
  Value jointScale(Graph& g, int64_t count) const {
    if (!xScale || isMxScale(xScale)) return {};
    const auto load = [&](Input scale) {
      require::shapeIs(scale, Shape{scale.count() == 1 ? 1 : count});
      return g.load(scale);
    };
    const Value left = load(xScale);
    return withUnitAxes(broadcastTo(left * load(weightScale), Shape{count}), 2);
  }
};

ExpertSides routedSides(const SharedGroupedProduct& call) {
  requireScaleMode("gmmXQuantMode", call.gmmXQuantMode, call.gmmXScale);
  requireScaleMode("gmmWeightQuantMode", call.gmmWeightQuantMode, call.gmmWeightScale);
  if (call.gmmXQuantMode != kMx) require::within("groupSize", call.groupSize, 0, 0);
  return {call.gmmX,           call.gmmWeight,      call.gmmXScale,
          call.gmmWeightScale, call.transGmmWeight, GroupSize(call.groupSize)};
}

Value timesExperts(Value rows, Value ends, const ExpertSides& sides, DType result) {
  Graph& g = *rows.graph;
  const MatrixStack stack{sides.weights(g), {}};
  return matmulByRows(rows, ends, {}, stack, {.columnScale = sides.jointScale(g, ends.count())}, result);
}

void storeSharedExpert(Graph& g, const SharedGroupedProduct& call) {
  if (!call.mmX && !call.mmWeight && !call.mmY && !call.mmXScale && !call.mmWeightScale) return;
  for (const Operand* tensor : {&call.mmX, &call.mmWeight, &call.mmY}) requireFor("a shared expert", *tensor);
  require::within("mmXQuantMode", call.mmXQuantMode, call.gmmXQuantMode, call.gmmXQuantMode);
  require::within("mmWeightQuantMode", call.mmWeightQuantMode, call.gmmXQuantMode, call.gmmXQuantMode);
  requireScaleMode("mmXQuantMode", call.mmXQuantMode, call.mmXScale);
  requireScaleMode("mmWeightQuantMode", call.mmWeightQuantMode, call.mmWeightScale);
  const ExpertSides sides{call.mmX,           call.mmWeight,      call.mmXScale,
                          call.mmWeightScale, call.transMmWeight, GroupSize(call.groupSize)};
  const Value x = sides.rows(g);
  const QuantizedMatrix weights = sides.weights(g);
  const Value scale = sides.jointScale(g, 1);
  storeWhole(scaledMatmul(x, weights, {.columnScale = scale ? flatten(scale) : scale}, call.mmY.dtype()), call.mmY);
}

void storeProductsOfArrivals(Graph& g, const SharedGroupedProduct& call) {
  const RowCounts sent(call, call.sendCounts);
  const RowCounts received(call, call.recvCounts);
  sent.requireTotalOf(call.gmmX);
  if (call.group.size() == 1) received.requireTotalOf(call.gmmX);
  const RowCounts::ByExpert order = received.byExpert(g);
  const auto arrived = [&](Value x) {
    return selectAlong(call.group.allToAll(x, sent.ofRanks(), received.ofRanks()), 0, order.places);
  };
  const ExpertSides sides = routedSides(call);
  const Value rows = arrived(sides.rows(g));
  const Value codes = isMxScale(call.gmmXScale) ? arrived(loadCodes(g, call.gmmX)) : rows;
  storeWhole(timesExperts(rows, order.ends, sides, call.gmmY.dtype()), call.gmmY);
  storeReceived(codes, outputIf(call.permuteOutFlag, call.permuteOut));
  storeSharedExpert(g, call);
}

void storeReturnedProducts(Graph& g, const SharedGroupedProduct& call) {
  const RowCounts sent(call, call.sendCounts);
  const RowCounts received(call, call.recvCounts);
  sent.requireTotalOf(call.gmmX);
  if (call.group.size() == 1) received.requireTotalOf(call.gmmX);
  const RowCounts::ByExpert order = sent.byExpert(g);
  const ExpertSides sides = routedSides(call);
  const Value results = timesExperts(sides.rows(g), order.ends, sides, call.gmmY.dtype());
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
    {rule::dtypes("gmmX gmmWeight mmX mmWeight", kFloatCodes),
     rule::dtypes("gmmXScale gmmWeightScale mmXScale mmWeightScale", {DType::kF32, DType::kE8M0}),
     rule::sameDType("gmmXScale gmmWeightScale mmXScale mmWeightScale"),
     rule::dtypes("gmmY mmY", {.any = kSingleOrHalf, .chips = kHalves}), rule::like(kGroupedTradeRules),
     rule::oneOf("gmmXQuantMode gmmWeightQuantMode", {kPerTensor, kMx}),
     rule::oneOf("mmXQuantMode mmWeightQuantMode", {kUnscaled, kPerTensor, kMx}), rule::range("commQuantMode", 0, 0),
     rule::range("commQuantDtype", -1, -1), rule::absent("commQuantScale")},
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
