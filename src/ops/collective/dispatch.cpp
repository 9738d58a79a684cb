// Sending each token to the ranks of its experts.
#include "math/axis.h"
#include "math/indexed.h"
#include "math/routing.h"
#include "ops/collective/deployment.h"
#include "ops/common/elements.h"
#include "ops/common/row_codes.h"
#include "ops/common/scaled_blocks.h"

namespace foothill::ops {
namespace {

enum DispatchMode { kAsGiven = 0, kByGivenScales = 1, kByRowPeaks = 2, kByBlockPeaks = 3, kAsMx = 4 };

// What travels: a row for each token, or for each choice. Floats of one byte are integers with their bits.
struct Cargo {
  Value rows;
  Value scales;  // may be absent
  bool isPerChoice = false;
};

// [tokens, choices and shared experts, width]. The table has the shared experts first.
Value smoothingOfChoices(Graph& g, const TokenDispatch& call, const Deployment& deployment, Value experts) {
  const int64_t shared = deployment.sharedExperts;
  require::shapeIs(call.scales, Shape{shared + deployment.routedExperts, call.x.shape()[1]});
  const Value own = clamp(experts, 0, deployment.routedExperts - 1) + shared;
  const Value rows = concat({own, broadcastTo(iota(g, shared), Shape{deployment.tokens, shared})}, 1);
  return splitAxis(selectAlong(g.load(call.scales), 0, flatten(rows)), 0, rows.shape());
}

Cargo plainCargo(Graph& g, const TokenDispatch& call) {
  require::sameDType(call.expandX, call.x);
  if (!call.scales) return {elementsOf(g, call.x)};
  if (kSingleOrHalf.contains(call.x.dtype())) refuse("{} is given, but quantMode is 0", call.scales.name());
  require::shapeIs(call.scales, spliced(call.scales.shape(), 0, call.x.shape().part(0, 1)));
  require::dtypeBeside(call.dynamicScales, {call.scales.dtype()}, call.scales);
  return {elementsOf(g, call.x), elementsOf(g, call.scales)};
}

Cargo quantisedCargo(Graph& g, const TokenDispatch& call, const Deployment& deployment, Value experts) {
  const DType codes = call.expandX.dtype();
  if (!kSingleOrHalf.contains(call.x.dtype()) ||
      !(call.quantMode == kAsMx ? kMxCodes : kCodesOfAByte.any).contains(codes)) {
    refuse("quantMode is {}, which cannot turn x, of dtype {}, into {}, of dtype {}", call.quantMode, call.x.dtype(),
           call.expandX.name(), codes);
  }
  if (call.quantMode == kByGivenScales) requireFor("a quantMode of 1", call.scales);
  require::dtypeBeside(call.scales, {DType::kF32}, call.x);
  require::dtypeBeside(call.dynamicScales, {call.quantMode == kAsMx ? DType::kE8M0 : DType::kF32}, call.expandX);
  const bool isPerChoice = call.scales && call.scales.rank() == 2;
  const Value x = g.loadWide(call.x);
  const Value smoothed = isPerChoice ? flatten(unsqueeze(x, 1) * smoothingOfChoices(g, call, deployment, experts), 0, 1)
                                     : rescaled(x, loadRowFactors(g, call.scales, Shape{x.extent(1)}), {}, false);
  const auto cargoOf = [&](Value scaled, Value scales) {
    const Value rounded = quantized(scaled, codes);
    return Cargo{kFloat8.contains(codes) ? bitcast(rounded, DType::kI8) : rounded, scales, isPerChoice};
  };
  if (call.quantMode == kByGivenScales) return cargoOf(smoothed, {});
  if (call.quantMode == kByRowPeaks) {
    const Value scales = rowPeaks(smoothed) / largestCode(codes);
    return cargoOf(smoothed / scales, flatten(scales));
  }
  const bool asMx = call.quantMode == kAsMx;
  const AxisBlocks blocks(smoothed, 1, asMx ? kMxBlock : kWideBlock);
  const Value scales = asMx ? powerBelow(blocks.peaks(smoothed), codes) : blocks.peaks(smoothed) / largestCode(codes);
  return cargoOf(blocks.divided(smoothed, maximum(scales, kLeastOfE8M0)),
                 asMx ? flatten(pairedAlong(exponentsOf(scales), 1), 1) : scales);
}

void storeArrivals(Value rows, Output out) {
  kFloat4.contains(out.dtype()) ? storeCodes(*rows.graph, rows, out) : storeElements(*rows.graph, rows, out);
}

// The output may be longer, as a chip keeps notes of its own there.
void storeInFront(Value numbers, Output out) {
  if (out.count() < numbers.count()) {
    refuse("{} has shape {}, but must hold at least {} elements", out.name(), out.shape(), numbers.count());
  }
  numbers.graph->store(padAlong(cast(flatten(numbers), out.dtype()), 0, 0, out.count() - numbers.count()), out);
}

void dispatchTokens(Graph& g, const TokenDispatch& call) {
  const Deployment deployment(call);
  const int64_t rows = call.expandX.shape()[0];
  require::shapeIs(call.x, Shape{deployment.tokens, call.expandX.shape()[1]});
  if (rows < deployment.mostArrivals()) {
    refuse("{} has {} rows, but {} may arrive", call.expandX.name(), rows, deployment.mostArrivals());
  }
  const Departures departures = departuresOf(g, deployment, call.expertIds, call.xActiveMask);
  const Value zero = departures.zeroIfLawful;
  const Value arrived = slice(call.groupEp.allToAll(departures.counts), 1, 0, deployment.ownExperts());
  const Value counts = transpose(arrived) + zero;
  const Value places = deployment.placesOfRows(counts, rows);

  const auto deliver = [&](Value cargo, bool isPerChoice, OptionalOutput out) {
    if (!cargo && out) g.store(zero, elementsTarget(g, out));
    if (!cargo) return;
    const Value choices = departures.choiceOfRow;
    const Value sent = rowsOrZeros(cargo, isPerChoice ? choices : tokensOf(choices, departures.turn.extent(1)));
    const Value received = call.groupEp.allToAll(sent);
    if (out) storeArrivals(rowsOrZeros(received, places), out);
  };
  const Cargo cargo =
      call.quantMode == kAsGiven ? plainCargo(g, call) : quantisedCargo(g, call, deployment, departures.experts);
  Value weights;
  if (call.expertScales) {
    require::sameShape(call.expertScales, call.expertIds);
    weights =
        flatten(pad(g.load(call.expertScales), Shape{0, 0}, Shape{0, deployment.sharedExperts}, Scalar::ofInteger(1)));
  }
  deliver(cargo.rows, cargo.isPerChoice, call.expandX);
  deliver(cargo.scales, cargo.isPerChoice, call.dynamicScales);
  deliver(weights, true, call.expandScales);

  const Value ofExperts = flatten(sum(counts, 1));
  storeWhole(call.expertTokenNumsType == 0 ? scan(FOOTHILL_REDUCTION_SUM, ofExperts, 0) : ofExperts,
             call.expertTokenNums);
  storeInFront(slice(departures.turn, 1, 0, deployment.choices) + zero, call.expandIdx);
  storeInFront(scan(FOOTHILL_REDUCTION_SUM, flatten(counts), 0), call.epRecvCounts);
  g.store(sum(ofExperts, 0), call.tpRecvCounts);
}

constexpr DTypeSet kTokensOf910B = kHalves | DTypeSet{DType::kI32};

}  // namespace

extern constexpr Rules aclnnMoeDistributeDispatchRules{
    kExact,
    {rule::dtypes("x", {.any = kSingleOrHalf | kFloat8 | DTypeSet{DType::kI32},
                        .ascend910B = kTokensOf910B,
                        .ascend950 = kHalves | kFloat8}),
     rule::dtypes("expandX", {.any = kSingleOrHalf | kFloatCodes | DTypeSet{DType::kI8, DType::kI32},
                              .ascend910B = kTokensOf910B | DTypeSet{DType::kI8},
                              .ascend950 = kHalves | kFloatCodes | DTypeSet{DType::kI8}}),
     rule::dtypes("scales dynamicScales", {.any = {DType::kF32, DType::kE8M0}, .ascend910B = {DType::kF32}}),
     rule::dtypes("expertTokenNums", {DType::kI64}), rule::dtypes("epRecvCounts tpRecvCounts", {DType::kI32}),
     rule::like(kDeploymentRules), rule::ranks("scales dynamicScales", 1, 2),
     rule::rank("epRecvCounts tpRecvCounts expandScales", 1), rule::range("quantMode", kAsGiven, kAsMx),
     rule::range("quantMode", kAsGiven, kByRowPeaks).on(k910B), rule::range("expertTokenNumsType", 0, 1)}};
extern constexpr Rules aclnnMoeDistributeDispatchV2Rules = aclnnMoeDistributeDispatchRules;
extern constexpr Rules aclnnMoeDistributeDispatchV3Rules = aclnnMoeDistributeDispatchRules;
extern constexpr Rules aclnnMoeDistributeDispatchV4Rules = aclnnMoeDistributeDispatchRules;

void aclnnMoeDistributeDispatch(Graph& g, const TokenDispatch& call) { dispatchTokens(g, call); }
void aclnnMoeDistributeDispatchV2(Graph& g, const TokenDispatch& call) { dispatchTokens(g, call); }
void aclnnMoeDistributeDispatchV3(Graph& g, const TokenDispatch& call) { dispatchTokens(g, call); }
void aclnnMoeDistributeDispatchV4(Graph& g, const TokenDispatch& call) { dispatchTokens(g, call); }

}  // namespace foothill::ops
