// Ordering tokens by their experts, and summing the experts' results, as inference does.
#include <algorithm>

#include "math/axis.h"
#include "math/bisection.h"
#include "math/indexed.h"
#include "math/segments.h"
#include "ops/common/elements.h"
#include "ops/common/optional_outputs.h"
#include "ops/common/packed.h"
#include "ops/moe/routed_codes.h"
#include "ops/moe/tokens.h"

namespace foothill::ops {
namespace {

constexpr DTypeSet kPlainTokens = kSingleOrHalf | DTypeSet{DType::kI8};
constexpr ChipDTypes kTokenScales{.any = {DType::kF32, DType::kE8M0}, .ascend910B = {DType::kF32}};

struct ServedExperts {
  int64_t first;
  int64_t end;
};

ServedExperts servedExperts(const InitRouting& call, bool needsTheirNumber) {
  if (needsTheirNumber) require::within("expertNum", call.expertNum, 1, INT32_MAX);
  const int64_t end = call.expertNum > 0 ? call.expertNum : INT32_MAX;
  IntArray range = call.activeExpertRange;
  if (range.empty()) return {0, end};
  require::lengthIs(range, 2);
  const bool isWhole = range[0] == 0 && range[1] == end;
  if (range[0] < 0 || range[0] >= range[1] || range[1] > end || (call.dropPadMode == 1 && !isWhole)) {
    refuse("{} is {}, but must be {} the {} experts", range.name(), range.dims(),
           call.dropPadMode == 1 ? "all of" : "a rising range within", end);
  }
  return {range[0], range[1]};
}

// Stores all but the counts.
Routes storeRoutes(Graph& g, const InitRouting& call, const ServedExperts& served) {
  const Value experts = g.load(call.expertIdx);
  require::shapeIs(call.expertIdx, Shape{call.x.shape()[0], experts.extent(1)});
  const bool padded = call.dropPadMode == 1;
  if (padded) {
    require::within("expertCapacity", call.expertCapacity, 1, g.chip() == Chip::kAny ? INT32_MAX : experts.extent(0));
    if (call.rowIdxType != 0) refuse("rowIdxType is {}, but must be 0, since dropPadMode is 1", call.rowIdxType);
  }
  const Routes routes = routesTo(experts, served.first, served.end, padded ? call.expertCapacity : 0);
  const int64_t active = call.activeNum > 0 ? std::min(call.activeNum, experts.count()) : experts.count();
  const Shape shape = padded ? Shape{call.expertNum, call.expertCapacity} : Shape{active};
  const auto kept = [&](Value ofRows) { return slice(ofRows, 0, 0, elementCount(shape)); };
  storeRoutedTokens(g, call,
                    {tokensOf(kept(routes.choiceOfRow), experts.extent(1)), kept(routes.expertOfRow),
                     served.end - served.first, shape});
  storeResult(g, call.rowIdxType == 0 ? routes.rowOfChoice : routes.order, call.expandedRowIdxOut);
  return routes;
}

// [rowCount, 2]: each expert that has tokens and their count, followed by zeros.
Value pairsOfExpertAndCount(Value counts, int64_t firstExpert, int64_t rowCount) {
  const auto [places, found] = compact(counts > 0);
  const Value pairs = concat({unsqueeze(places + firstExpert, 1), unsqueeze(selectAlong(counts, 0, places), 1)}, 1);
  return padAlong(where(iotaAlong(*counts.graph, pairs.shape(), 0) < found, pairs, 0), 0, 0, rowCount - counts.count());
}

}  // namespace

extern constexpr Rules aclnnMoeComputeExpertTokensRules{
    kExact,
    {rule::dtypes("sortedExperts out", kRoutingIndices), rule::rank("sortedExperts", 1),
     rule::extent("sortedExperts", 0, 0, kMostSortedOnChips).on(kChips), rule::range("numExperts", 1),
     rule::range("numExperts", 1, 2048).on(kChips)}};

void aclnnMoeComputeExpertTokens(Graph& g, Input sortedExperts, int64_t numExperts, Output out) {
  storeResult(g, placesAmong(g.load(sortedExperts, DType::kI64), iota(g, numExperts), AmongEquals::kLast), out);
}

extern constexpr Rules aclnnMoeInitRoutingRules{
    kExact,
    {rule::dtypes("x", kSingleOrHalf), rule::sameDType("x expandedXOut"),
     rule::dtypes("rowIdx expertIdx expandedRowIdxOut expandedExpertIdxOut", kRoutingIndices),
     rule::rank("x expertIdx", 2), rule::range("activeNum", 0), rule::extent("x", 0, 0, kMostSortedOnChips).on(k910B)}};

void aclnnMoeInitRouting(Graph& g, Input x, Input rowIdx, Input expertIdx, int64_t activeNum, Output expandedXOut,
                         Output expandedRowIdxOut, Output expandedExpertIdxOut) {
  const int64_t tokenCount = x.shape()[0];
  const int64_t k = expertIdx.shape()[1];
  require::shapeIs(expertIdx, Shape{tokenCount, k});
  require::sameShape(rowIdx, expertIdx);
  const Value numbers = checkedIndex(flatten(g.load(rowIdx)), rowIdx.count());
  const auto [experts, order] = sort(flatten(g.load(expertIdx)), 0, false);
  const Value choices = selectAlong(numbers, 0, order);
  const Value tokens = slice(choices, 0, 0, std::min(activeNum, tokenCount) * k) % tokenCount;
  storeResult(g, selectAlong(g.strided(x), 0, tokens), expandedXOut);
  storeResult(g, placesOf(choices, choices.count()), expandedRowIdxOut);
  storeResult(g, experts, expandedExpertIdxOut);
}

constexpr Rules kInitRouting{
    kExact,
    {rule::dtypes("expertIdx expandedRowIdxOut expertTokensBeforeCapacityOut", kRoutingIndices),
     rule::dtypes("expertTokensCountOrCumsumOut", kIndices), rule::dtypes("offset", {DType::kF32}),
     rule::rank("x expertIdx", 2), rule::range("activeNum", -1), rule::range("expertNum", -1, INT32_MAX),
     rule::range("expertNum", 0, 10240).on(kChips), rule::oneOf("dropPadMode rowIdxType", {0, 1}),
     rule::range("expertTokensCountOrCumsumFlag expertTokensNumType", 0, 2)}};
extern constexpr Rules aclnnMoeInitRoutingV2Rules{
    kExact, {rule::dtypes("x", kPlainTokens), rule::sameDType("x expandedXOut"), rule::like(kInitRouting)}};
extern constexpr Rules aclnnMoeInitRoutingQuantV2Rules{
    kExact,
    {rule::dtypes("x", kSingleOrHalf), rule::dtypes("expandedXOut", {DType::kI8}),
     rule::dtypes("scale expandedScaleOut", {DType::kF32}), rule::like(kInitRouting),
     rule::oneOf("quantMode", {0, 1})}};
constexpr DTypeSet kRoutedTokens = kPlainTokens | kFloat8 | DTypeSet{DType::kE2M1};
extern constexpr Rules aclnnMoeInitRoutingV3Rules{
    kExact,
    {rule::dtypes("x", {.any = kRoutedTokens, .ascend910B = kPlainTokens}),
     rule::dtypes("expandedXOut", {.any = kRoutedTokens | DTypeSet{DType::kI4}, .ascend910B = kPlainTokens}),
     rule::dtypes("scale expandedScaleOut", kTokenScales), rule::like(kInitRouting), rule::range("quantMode", -1, 17),
     rule::range("quantMode", -1, 1).on(k910B)}};
extern constexpr Rules aclnnMoeInitRoutingCustomRules = aclnnMoeInitRoutingV3Rules;

void aclnnMoeInitRoutingV2(Graph& g, const InitRouting& call) {
  const bool padded = call.dropPadMode == 1;
  const int64_t form = padded ? 0 : call.expertTokensCountOrCumsumFlag;
  const Routes routes = storeRoutes(g, call, servedExperts(call, padded || form != 0));
  if (form != 0) storeResult(g, form == 1 ? routes.ends : routes.counts, call.expertTokensCountOrCumsumOut);
  if (padded && call.expertTokensBeforeCapacityFlag) storeResult(g, routes.counts, call.expertTokensBeforeCapacityOut);
}

void aclnnMoeInitRoutingQuantV2(Graph& g, const InitRouting& call) { aclnnMoeInitRoutingV2(g, call); }

void aclnnMoeInitRoutingV3(Graph& g, const InitRouting& call) {
  const bool inPairs = call.expertTokensNumFlag && call.expertTokensNumType == 2;
  if (inPairs && g.chip() != Chip::kAny) require::within("expertNum", call.expertNum, 1, 5120);
  const ServedExperts served = servedExperts(
      call, call.dropPadMode == 1 || inPairs || (call.expertTokensNumFlag && call.activeExpertRange.empty()));
  const Routes routes = storeRoutes(g, call, served);
  if (!call.expertTokensNumFlag) return;
  const Value counts = call.expertTokensNumType == 0 ? routes.ends : routes.counts;
  storeResult(g, inPairs ? pairsOfExpertAndCount(counts, served.first, call.expertNum) : counts,
              call.expertTokensCountOrCumsumOut);
}

void aclnnMoeInitRoutingCustom(Graph& g, const InitRouting& call) { aclnnMoeInitRoutingV3(g, call); }

extern constexpr Rules aclnnMoeReRoutingRules{
    kExact,
    {rule::dtypes("tokens", {.any = kPlainTokens | kFloat8 | kFloat4,
                             .chips = kHalves | kFloat8 | kFloat4 | DTypeSet{DType::kI8},
                             .ascend910B = kHalves | DTypeSet{DType::kI8}}),
     rule::sameDType("tokens permuteTokensOut"), rule::dtypes("expertTokenNumPerRank expertTokenNumOut", kIndices),
     rule::dtypes("perTokenScales permutePerTokenScalesOut", kTokenScales),
     rule::sameDType("perTokenScales permutePerTokenScalesOut"), rule::dtypes("permuteTokenIdxOut", kRoutingIndices),
     rule::rank("tokens expertTokenNumPerRank", 2), rule::ranks("perTokenScales", 1, 3),
     rule::notEmpty("expertTokenNumPerRank"), rule::extent("tokens", 1, 1, 16383).on(k910B),
     rule::oneOf("expertTokenNumType idxType", {0, 1}), rule::oneOf("expertTokenNumType", {1}).on(k910B),
     rule::oneOf("idxType", {0}).on(k910B)}};

void aclnnMoeReRouting(Graph& g, Input tokens, Input expertTokenNumPerRank, OptionalInput perTokenScales,
                       int64_t expertTokenNumType, int64_t idxType, Output permuteTokensOut,
                       OptionalOutput permutePerTokenScalesOut, Output permuteTokenIdxOut, Output expertTokenNumOut) {
  const Value x = loadMoved(g, tokens);
  const Value counts = g.load(expertTokenNumPerRank, DType::kI64);
  const int64_t expertCount = counts.extent(1);
  const Value segments = segmentOfEach(scan(FOOTHILL_REDUCTION_SUM, flatten(counts), 0), x.extent(0));
  const Routes routes = routesTo(where(segments < counts.count(), segments % expertCount, expertCount), 0, expertCount);
  storeMoved(g, selectAlong(x, 0, routes.order), permuteTokensOut);
  if (perTokenScales) {
    require::shapeIs(perTokenScales, withExtent(perTokenScales.shape(), 0, x.extent(0)));
    storeMoved(g, selectAlong(loadMoved(g, perTokenScales), 0, routes.order), permutePerTokenScalesOut);
  }
  storeResult(g, idxType == 0 ? routes.order : placesOf(routes.order, x.extent(0)), permuteTokenIdxOut);
  storeResult(g, expertTokenNumType == 0 ? routes.ends : routes.counts, expertTokenNumOut);
}

extern constexpr Rules aclnnMoeFinalizeRoutingRules{
    kAccumulated,
    {rule::dtypes("expandedX scales", kSingleOrHalf), rule::sameDType("expandedX x1 x2 bias out"),
     rule::dtypes("expandedRowIdx expertIdx", kRoutingIndices), rule::rank("expandedRowIdx", 1),
     rule::rank("bias scales out", 2), rule::range("dropPadMode", 0, 3), rule::range("k", 1),
     rule::absent("x alpha1 alpha2 v zeroExpertRange copyExpertRange constantExpertRange")}};
extern constexpr Rules aclnnMoeFinalizeRoutingV2Rules = aclnnMoeFinalizeRoutingRules;
extern constexpr Rules aclnnMoeFinalizeRoutingV4Rules = aclnnMoeFinalizeRoutingRules;

void aclnnMoeFinalizeRouting(Graph& g, const FinalizeRouting& call) {
  const bool padded = call.dropPadMode % 2 == 1;
  require::rankIs(call.expandedX, padded ? 3 : 2);
  const Value rows = flatten(g.load(call.expandedX), 0, -2);
  const Shape choices = call.scales ? Shape(call.scales.shape()) : Shape{call.expandedRowIdx.count() / call.k, call.k};
  if (call.k != 1 && call.k != choices[1]) refuse("k is {}, but scales has shape {}", call.k, Dims(choices));
  require::shapeIs(call.expandedRowIdx, Shape{elementCount(choices)});
  const Value index =
      padded ? g.load(call.expandedRowIdx, DType::kI64) : loadRowOfChoice(g, call.expandedRowIdx, rows.extent(0));
  const Value rowOfChoice =
      call.dropPadMode < 2 ? transpose(reshape(index, Shape{choices[1], choices[0]})) : reshape(index, choices);
  Value biases;
  if (call.bias) {
    require::given(call.expertIdx, "bias is given");
    require::shapeIs(call.expertIdx, choices);
    require::shapeIs(call.bias, Shape{call.bias.shape()[0], rows.extent(1)});
    biases = splitAxis(selectAlong(g.load(call.bias), 0, flatten(g.load(call.expertIdx))), 0, choices);
  }
  Value total = combined(rows, rowOfChoice, call.scales ? g.load(call.scales) : Value(), biases);
  for (const Operand* residual : {&call.x1, &call.x2}) {
    if (!*residual) continue;
    require::shapeIs(*residual, total.shape());
    total = total + g.loadWide(*residual);
  }
  storeResult(g, total, call.out);
}

void aclnnMoeFinalizeRoutingV2(Graph& g, const FinalizeRouting& call) { aclnnMoeFinalizeRouting(g, call); }
void aclnnMoeFinalizeRoutingV4(Graph& g, const FinalizeRouting& call) { aclnnMoeFinalizeRouting(g, call); }

}  // namespace foothill::ops
