// One product of matrices and one collective. Sums travel in F32, and are rounded once.
#include "ops/collective/sides.h"
#include "ops/common/product_terms.h"
#include "ops/common/row_codes.h"

namespace foothill::ops {
namespace {

// Each rank's terms are rounded to INT8 by the first scale, and their sum by the second.
Value summedAsCodes(Value terms, const SharedProduct& call) {
  requireFor("commQuantScale2", call.commQuantScale1);
  requireFor("commQuantScale1", call.commQuantScale2);
  const auto stepOf = [&](Input scale) { return wide(loadForColumns(*terms.graph, scale, terms.extent(1))); };
  const auto inSteps = [](Value x, Value step) { return cast(quantized(x / step, DType::kI8), DType::kF32); };
  const Value first = stepOf(call.commQuantScale1);
  const Value second = stepOf(call.commQuantScale2);
  return inSteps(call.group.allReduce(inSteps(terms, first)) * first, second) * second;
}

void storeAllReduced(Graph& g, const SharedProduct& call) {
  Value terms = timesRightSide(loadLeftSide(g, call), call, DType::kF32);
  require::shapeIs(call.output, spliced(call.x1.shape(), call.x1.rank() - 1, Shape{terms.extent(1)}));
  if (call.x3) {
    require::sameShape(call.x3, call.output);
    terms = terms + reshape(g.loadWide(call.x3), terms.shape());
  }
  const Value sums =
      call.commQuantScale1 || call.commQuantScale2 ? summedAsCodes(terms, call) : call.group.allReduce(terms);
  g.store(reshape(sums, call.output.shape()), call.output);
}

void storeWeightQuantAllReduced(Graph& g, const SharedProduct& call) {
  requireFor("a quantised x2", call.antiquantScale);
  storeAllReduced(g, call);
}

void requireEqualShares(Input operand, int64_t count, const char* things, const Ranks& group) {
  if (count % group.size() == 0) return;
  refuse("{} has shape {}, but its {} {} must divide among {} ranks", operand.name(), operand.shape(), count, things,
         group.size());
}

void storeProductOfReceived(const LeftSide& left, const SharedProduct& call) {
  storeWhole(timesRightSide(left, call, call.output.dtype()), call.output);
  storeReceived(left.codes, call.gatherOut);
}

void storeGatheredProduct(Graph& g, const SharedProduct& call) {
  LeftSide left = loadLeftSide(g, call);
  for (Value* part : {&left.codes, &left.scale, &left.values}) {
    if (*part) *part = call.group.allGather(*part);
  }
  storeProductOfReceived(left, call);
}

void storeScatteredSums(Graph& g, const SharedProduct& call) {
  const Value terms = timesRightSide(loadLeftSide(g, call), call, DType::kF32);
  requireEqualShares(call.x1, terms.extent(0), "rows", call.group);
  storeWhole(call.group.reduceScatter(terms), call.output);
}

void requireTradeOptions(const SharedProduct& call, Dims axes) {
  if (!call.alltoAllAxes.empty() && call.alltoAllAxes.dims() != axes) {
    refuse("{} is {}, but must be empty or {}", call.alltoAllAxes.name(), call.alltoAllAxes.dims(), axes);
  }
  requireScaleMode("x1QuantMode", call.x1QuantMode, call.x1Scale);
  requireScaleMode("x2QuantMode", call.x2QuantMode, call.x2Scale);
  if (call.x1QuantMode == kPerTensor) require::oneElement(call.x1Scale);
  if (call.x2QuantMode == kPerTensor) require::oneElement(call.x2Scale);
}

// Each rank ends with its share of the columns of every rank's product.
void storeTradedColumns(Graph& g, const SharedProduct& call) {
  requireTradeOptions(call, Shape{-1, -2});
  const Value product = timesRightSide(loadLeftSide(g, call), call, call.output.dtype());
  requireEqualShares(call.x2, product.extent(1), "columns", call.group);
  const Value shares = splitAxis(product, 1, Shape{call.group.size(), product.extent(1) / call.group.size()});
  storeWhole(flatten(call.group.allToAll(transpose(shares, 0, 1)), 0, 1), call.output);
}

LeftSide quantisedByRows(Value x, const SharedProduct& call) {
  const auto codes = static_cast<DType>(call.x1QuantDtype);
  const Value smoothed = rescaled(wide(x), loadRowFactors(*x.graph, call.x1Scale, Shape{x.extent(1)}), {}, false);
  const Value scale = rowPeaks(smoothed) / largestCode(codes);
  return {quantized(smoothed / scale, codes), scale};
}

// Each rank multiplies its share of the rows, with those of all ranks side by side.
void storeProductOfTradedRows(Graph& g, const SharedProduct& call) {
  requireTradeOptions(call, Shape{-2, -1});
  const auto traded = [&](Value x) {
    requireEqualShares(call.x1, x.extent(0), "rows", call.group);
    const Value shares = splitAxis(x, 0, Shape{call.group.size(), x.extent(0) / call.group.size()});
    return flatten(transpose(call.group.allToAll(shares), 0, 1), 1, 2);
  };
  if (call.x1QuantMode != kDynamicPerRow) {
    const LeftSide left = loadLeftSide(g, call);
    return storeProductOfReceived({traded(left.codes), {}, left.values ? traded(left.values) : Value()}, call);
  }
  require::dtypeIn(kSingleOrHalf, call.x1);
  const Value rows = traded(loadLeftMatrix(g, call));
  storeWhole(timesRightSide(quantisedByRows(rows, call), call, call.output.dtype()), call.output);
  storeReceived(rows, call.gatherOut);
}

constexpr ChipDTypes kCodedSides{.any = kFloatCodes | DTypeSet{DType::kI8}, .ascend910B = {DType::kI8}};
constexpr ChipDTypes kPlainSides{.any = kSingleOrHalf, .chips = kHalves};
constexpr ChipDTypes kAnySides{.any = kSingleOrHalf | kCodedSides.any,
                               .chips = kHalves | kCodedSides.any,
                               .ascend910B = kHalves | kCodedSides.ascend910B};
constexpr ChipDTypes kScaledOutputs{.any = kSingleOrHalf, .ascend910B = kHalves};
constexpr ChipDTypes kSumBiases{.any = {DType::kI32, DType::kF32}, .ascend910B = {DType::kI32}};
constexpr ChipDTypes kLeftScales{.any = {DType::kF32, DType::kE8M0}, .ascend910B = {DType::kF32}};
constexpr ChipDTypes kRightScales{.any = kPackedScales | DTypeSet{DType::kF32, DType::kBF16, DType::kE8M0},
                                  .ascend910B = kPackedScales | DTypeSet{DType::kF32, DType::kBF16}};
constexpr int kLongestSumOn910B = 65535;

constexpr Rules kSharedProductRules{
    kAccumulated,
    {rule::rank("x2", 2), rule::rank("bias", 1), rule::ranks("x1Scale x2Scale", 1, 4), rule::words("reduceOp", "sum"),
     rule::words("commMode", "ai_cpu aiv ccu"), rule::range("commTurn", 0), rule::range("commTurn", 0, 0).on(k910B),
     rule::range("streamMode", 0, 1), rule::range("blockSize gatherIndex", 0, 0),
     rule::range("groupSize", 0, 0).on(k910B), rule::absent("x1Offset x2Offset quantScale amaxOut")}};
constexpr Rules kAllReduceRules{kAccumulated,
                                {rule::like(kSharedProductRules), rule::ranks("x1", 2, 3), rule::sameDType("output x3"),
                                 rule::notEmpty("x1 x2").on(k910B)}};
constexpr Rules kPlainSidesRules{
    kAccumulated,
    {rule::dtypes("x1 x2 output", kPlainSides), rule::dtypes("bias", kSingleOrHalf), rule::sameDType("x1 gatherOut")}};
constexpr Rules kCodedSidesRules{
    kAccumulated,
    {rule::dtypes("x2", kCodedSides), rule::dtypes("bias", kSumBiases), rule::dtypes("x1Scale", kLeftScales),
     rule::dtypes("x2Scale", kRightScales), rule::dtypes("output", kScaledOutputs)}};
constexpr Rules kTwoAxesRules{kAccumulated, {rule::like(kSharedProductRules), rule::rank("x1", 2)}};
constexpr Rules kLongSumRules{kAccumulated,
                              {rule::like(kTwoAxesRules), rule::extent("x1", 1, 256, kLongestSumOn910B - 1).on(k910B)}};
constexpr Rules kTradeRules{kAccumulated,
                            {rule::like(kTwoAxesRules), rule::notEmpty("x2").on(kChips),
                             rule::oneOf("x2QuantMode", {kPerTensor, kPerColumn, kMx}),
                             rule::range("commQuantMode", 0, 0), rule::range("commQuantDtype", -1, -1)}};

}  // namespace

extern constexpr Rules aclnnMatmulAllReduceRules{kAccumulated,
                                                 {rule::like(kPlainSidesRules), rule::like(kAllReduceRules)}};
extern constexpr Rules aclnnMatmulAllReduceV2Rules = aclnnMatmulAllReduceRules;
extern constexpr Rules aclnnMatmulAllReduceV3Rules = aclnnMatmulAllReduceRules;

void aclnnMatmulAllReduce(Graph& g, const SharedProduct& call) { storeAllReduced(g, call); }
void aclnnMatmulAllReduceV2(Graph& g, const SharedProduct& call) { storeAllReduced(g, call); }
void aclnnMatmulAllReduceV3(Graph& g, const SharedProduct& call) { storeAllReduced(g, call); }

extern constexpr Rules aclnnQuantMatmulAllReduceRules{
    kAccumulated,
    {rule::dtypes("x1", kCodedSides), rule::like(kCodedSidesRules), rule::like(kAllReduceRules),
     rule::sameDType("output commQuantScale1 commQuantScale2"), rule::range("commQuantMode", 0, 1),
     rule::extent("x1", -1, 1, kLongestSumOn910B).on(k910B)}};
extern constexpr Rules aclnnQuantMatmulAllReduceV2Rules = aclnnQuantMatmulAllReduceRules;
extern constexpr Rules aclnnQuantMatmulAllReduceV3Rules = aclnnQuantMatmulAllReduceRules;
extern constexpr Rules aclnnQuantMatmulAllReduceV4Rules = aclnnQuantMatmulAllReduceRules;
extern constexpr Rules aclnnQuantMatmulAllReduceV5Rules = aclnnQuantMatmulAllReduceRules;

void aclnnQuantMatmulAllReduce(Graph& g, const SharedProduct& call) { storeAllReduced(g, call); }
void aclnnQuantMatmulAllReduceV2(Graph& g, const SharedProduct& call) { storeAllReduced(g, call); }
void aclnnQuantMatmulAllReduceV3(Graph& g, const SharedProduct& call) { storeAllReduced(g, call); }
void aclnnQuantMatmulAllReduceV4(Graph& g, const SharedProduct& call) { storeAllReduced(g, call); }
void aclnnQuantMatmulAllReduceV5(Graph& g, const SharedProduct& call) { storeAllReduced(g, call); }

extern constexpr Rules aclnnWeightQuantMatmulAllReduceRules{
    kAccumulated,
    {rule::dtypes("x1 output", kPlainSides), rule::dtypes("x2", kCodesOfAByte), rule::dtypes("bias", kSingleOrHalf),
     rule::sameDType("x1 antiquantScale antiquantOffset"), rule::like(kAllReduceRules), rule::notEmpty("x2"),
     rule::ranks("antiquantScale antiquantOffset", 1, 2), rule::range("antiquantGroupSize", 0),
     rule::multipleOf("antiquantGroupSize", 32), rule::extent("x1 x2", -1, 1, kLongestSumOn910B).on(k910B)}};
extern constexpr Rules aclnnWeightQuantMatmulAllReduceV2Rules = aclnnWeightQuantMatmulAllReduceRules;

void aclnnWeightQuantMatmulAllReduce(Graph& g, const SharedProduct& call) { storeWeightQuantAllReduced(g, call); }
void aclnnWeightQuantMatmulAllReduceV2(Graph& g, const SharedProduct& call) { storeWeightQuantAllReduced(g, call); }

extern constexpr Rules aclnnAllGatherMatmulRules{kAccumulated,
                                                 {rule::like(kPlainSidesRules), rule::like(kLongSumRules)}};
extern constexpr Rules aclnnAllGatherMatmulV2Rules{
    kAccumulated,
    {rule::dtypes("x1 x2", kAnySides), rule::dtypes("bias", kSingleOrHalf | DTypeSet{DType::kI32}),
     rule::dtypes("x1Scale", kLeftScales), rule::dtypes("x2Scale", kRightScales),
     rule::dtypes("output", kScaledOutputs), rule::sameDType("x1 gatherOut"), rule::like(kLongSumRules)}};
extern constexpr Rules aclnnMatmulReduceScatterRules = aclnnAllGatherMatmulRules;
extern constexpr Rules aclnnMatmulReduceScatterV2Rules = aclnnAllGatherMatmulV2Rules;

void aclnnAllGatherMatmul(Graph& g, const SharedProduct& call) { storeGatheredProduct(g, call); }
void aclnnAllGatherMatmulV2(Graph& g, const SharedProduct& call) { storeGatheredProduct(g, call); }
void aclnnMatmulReduceScatter(Graph& g, const SharedProduct& call) { storeScatteredSums(g, call); }
void aclnnMatmulReduceScatterV2(Graph& g, const SharedProduct& call) { storeScatteredSums(g, call); }

extern constexpr Rules aclnnMatmulAlltoAllRules{kAccumulated, {rule::like(kPlainSidesRules), rule::like(kTradeRules)}};
extern constexpr Rules aclnnMatmulAlltoAllV2Rules = aclnnMatmulAlltoAllRules;
extern constexpr Rules aclnnAlltoAllMatmulRules = aclnnMatmulAlltoAllRules;
extern constexpr Rules aclnnAlltoAllMatmulV2Rules = aclnnMatmulAlltoAllRules;

void aclnnMatmulAlltoAll(Graph& g, const SharedProduct& call) { storeTradedColumns(g, call); }
void aclnnMatmulAlltoAllV2(Graph& g, const SharedProduct& call) { storeTradedColumns(g, call); }
void aclnnAlltoAllMatmul(Graph& g, const SharedProduct& call) { storeProductOfTradedRows(g, call); }
void aclnnAlltoAllMatmulV2(Graph& g, const SharedProduct& call) { storeProductOfTradedRows(g, call); }

extern constexpr Rules aclnnQuantMatmulAlltoAllRules{
    kAccumulated,
    {rule::dtypes("x1", kCodedSides), rule::like(kCodedSidesRules), rule::like(kTradeRules),
     rule::oneOf("x1QuantMode", {kPerTensor, kPerRow, kMx})}};
extern constexpr Rules aclnnQuantMatmulAlltoAllV2Rules = aclnnQuantMatmulAlltoAllRules;
extern constexpr Rules aclnnAlltoAllQuantMatmulRules{
    kAccumulated,
    {rule::dtypes("x1", {.any = kSingleOrHalf | kMxCodes, .ascend910B = kHalves, .ascend950 = kHalves | kMxCodes}),
     rule::like(kCodedSidesRules), rule::sameDType("x1 gatherOut"), rule::like(kTradeRules),
     rule::oneOf("x1QuantMode", {kMx, kDynamicPerRow}),
     rule::oneOf("x1QuantDtype",
                 {static_cast<int>(DType::kI8), static_cast<int>(DType::kE5M2), static_cast<int>(DType::kE4M3)})}};
extern constexpr Rules aclnnAlltoAllQuantMatmulV2Rules = aclnnAlltoAllQuantMatmulRules;

void aclnnQuantMatmulAlltoAll(Graph& g, const SharedProduct& call) { storeTradedColumns(g, call); }
void aclnnQuantMatmulAlltoAllV2(Graph& g, const SharedProduct& call) { storeTradedColumns(g, call); }
void aclnnAlltoAllQuantMatmul(Graph& g, const SharedProduct& call) { storeProductOfTradedRows(g, call); }
void aclnnAlltoAllQuantMatmulV2(Graph& g, const SharedProduct& call) { storeProductOfTradedRows(g, call); }

}  // namespace foothill::ops
