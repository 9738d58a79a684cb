// The cross entropy of a linear layer whose vocabulary is split among devices, in the steps between their exchanges.
#include <algorithm>
#include <vector>

#include "math/axis.h"
#include "math/indexed.h"
#include "math/products.h"
#include "math/random.h"
#include "ops/common/definition.h"
#include "ops/common/optional_outputs.h"

namespace foothill::ops {
namespace {

constexpr Rules kLinearLayer{kAccumulated,
                             {rule::dtypes("input", {.any = kSingleOrHalf, .chips = kHalves}),
                              rule::sameDType("input weight"), rule::rank("input weight", 2)}};
constexpr Rule kNoSmoothing = rule::range("labelSmoothing", 0, 0);

int64_t bytesForBits(int64_t bits) { return bits / 8 + (bits % 8 != 0 ? 1 : 0); }

// The logits of all tokens are far larger than the operands, so they are computed for some rows at a time.
void forPiecesOfRows(int64_t rows, const auto& work) {
  constexpr int64_t kLeastRows = 512;
  constexpr int64_t kMostPieces = 32;
  const int64_t step = std::max(kLeastRows, rows / kMostPieces + 1);
  int64_t first = 0;
  do {
    const int64_t count = std::min(step, rows - first);
    work([=](Value x) { return slice(x, 0, first, count); });
    first += count;
  } while (first < rows);
}

Value loadColumn(Graph& g, Input given, int64_t rows) {
  require::shapeIs(given, Shape{rows});
  return unsqueeze(g.load(given), 1);
}

// Rounded as the stored logits are, so that the statistics suit those as well as ones that are computed again.
Value roundedLogits(Value x, Value weights) { return matmul(x, transpose(weights), x.dtype()); }

Value softmaxFrom(Value logits, Value greatest, Value total) { return exp(wide(logits) - greatest) / total; }

}  // namespace

extern constexpr Rules aclnnFusedLinearOnlineMaxSumRules{
    kAccumulated,
    {rule::like(kLinearLayer), rule::sameDType("input vocabParallelLogitsOut"), rule::dtypes("target", kIndices),
     rule::sameDType("target maskedTargetOut"), rule::dtypes("targetMaskOut", DTypeSet{DType::kU8}),
     rule::dtypes("logitsMaxLocalOut sumExpLogitsLocalOut predictedLogitsLocalOut", DTypeSet{DType::kF32}),
     rule::extent("weight", 0, 1, kNoLimit), rule::extent("input", 1, 0, 65534).on(kChips),
     rule::range("vocabStartIndex", 0)}};
void aclnnFusedLinearOnlineMaxSum(Graph& g, Input input, Input weight, Input target, int64_t vocabStartIndex,
                                  int64_t vocabEndIndex, Output logitsMaxLocalOut, Output sumExpLogitsLocalOut,
                                  Output predictedLogitsLocalOut, Output targetMaskOut, Output maskedTargetOut,
                                  OptionalOutput vocabParallelLogitsOut) {
  const int64_t rows = input.shape()[0];
  require::within("vocabEndIndex", vocabEndIndex, vocabStartIndex);
  require::shapeIs(weight, Shape{weight.shape()[0], input.shape()[1]});
  for (const Operand* out : {&logitsMaxLocalOut, &sumExpLogitsLocalOut, &predictedLogitsLocalOut, &maskedTargetOut}) {
    require::shapeIs(*out, Shape{rows});
  }
  require::shapeIs(targetMaskOut, Shape{bytesForBits(rows)});
  if (vocabParallelLogitsOut) require::shapeIs(vocabParallelLogitsOut, Shape{rows, weight.shape()[0]});

  const Value x = g.strided(input);
  const Value weights = g.strided(weight);
  const Value targets = cast(loadColumn(g, target, rows), DType::kI64);
  const Value here = (targets >= vocabStartIndex) & (targets <= vocabEndIndex);
  const Value places = where(here, targets - vocabStartIndex, 0);
  const Value whole = vocabParallelLogitsOut ? roundedLogits(x, weights) : Value();
  std::vector<Value> greatest;
  std::vector<Value> totals;
  std::vector<Value> predicted;
  forPiecesOfRows(rows, [&](const auto& piece) {
    const Value logits = whole ? piece(whole) : roundedLogits(piece(x), weights);
    greatest.push_back(wide(amax(logits, 1)));
    totals.push_back(sum(exp(wide(logits) - greatest.back()), 1));
    predicted.push_back(where(piece(here), wide(gather(logits, 1, piece(places))) - greatest.back(), 0));
  });
  g.store(whole, vocabParallelLogitsOut);
  g.store(flatten(concat(greatest, 0)), logitsMaxLocalOut);
  g.store(flatten(concat(totals, 0)), sumExpLogitsLocalOut);
  g.store(flatten(concat(predicted, 0)), predictedLogitsLocalOut);
  g.store(flatten(places), maskedTargetOut);
  g.store(packMask(~padAlong(flatten(here), 0, 0, -rows & 7)), targetMaskOut);
}

extern constexpr Rules aclnnFusedCrossEntropyLossWithMaxSumRules{
    kFunction,
    {rule::dtypes("logitsMax sumExpLogits predictedLogits @outputs", DTypeSet{DType::kF32}),
     rule::dtypes("vocabParallelLogits", kSingleOrHalf), rule::rank("logitsMax", 1),
     rule::rank("vocabParallelLogits", 2), rule::absent("input weight"), kNoSmoothing}};
void aclnnFusedCrossEntropyLossWithMaxSum(Graph& g, Input logitsMax, Input sumExpLogits, Input predictedLogits,
                                          float /*labelSmoothing*/, OptionalInput /*input*/, OptionalInput /*weight*/,
                                          OptionalInput vocabParallelLogits, Output lossOut,
                                          OptionalOutput softMaxOut) {
  const int64_t rows = logitsMax.shape()[0];
  require::sameShape(lossOut, logitsMax);
  const Value total = loadColumn(g, sumExpLogits, rows);
  g.store(flatten(log(total) - loadColumn(g, predictedLogits, rows)), lossOut);
  if (!softMaxOut || (!vocabParallelLogits && softMaxOut.empty())) return;
  if (!vocabParallelLogits) fail(kStatusNull, "{} is null, but softMaxOut needs it", vocabParallelLogits.name());
  require::shapeIs(vocabParallelLogits, Shape{rows, vocabParallelLogits.shape()[1]});
  require::sameShape(softMaxOut, vocabParallelLogits);
  g.store(softmaxFrom(g.load(vocabParallelLogits), loadColumn(g, logitsMax, rows), total), softMaxOut);
}

extern constexpr Rules aclnnFusedLinearCrossEntropyLossGradRules{
    kAccumulated,
    {rule::like(kLinearLayer), rule::sameDType("input @outputs"),
     rule::dtypes("grad logitsMax sumExpLogits softmax", DTypeSet{DType::kF32}),
     rule::dtypes("targetMask", DTypeSet{DType::kU8}), rule::dtypes("maskedTarget", kIndices),
     rule::rank("targetMask", 1), rule::extent("weight", 0, 128, kNoLimit).on(kChips), kNoSmoothing}};
void aclnnFusedLinearCrossEntropyLossGrad(Graph& g, Input grad, Input input, Input weight, Input targetMask,
                                          Input maskedTarget, float /*labelSmoothing*/, OptionalInput logitsMax,
                                          OptionalInput sumExpLogits, OptionalInput softmax, Output inputGradOut,
                                          Output weightGradOut) {
  const int64_t rows = input.shape()[0];
  const int64_t vocabulary = weight.shape()[0];
  require::shapeIs(weight, Shape{vocabulary, input.shape()[1]});
  require::sameShape(inputGradOut, input);
  require::sameShape(weightGradOut, weight);
  if (targetMask.count() < bytesForBits(rows)) {
    refuse("targetMask has shape {}, but must have a bit for each of {} rows", targetMask.shape(), rows);
  }
  if (softmax) {
    require::shapeIs(softmax, Shape{rows, vocabulary});
  } else if (!logitsMax || !sumExpLogits) {
    fail(kStatusNull, "{} is null, so both {} and {} are needed", softmax.name(), logitsMax.name(),
         sumExpLogits.name());
  }

  const Value x = g.strided(input);
  const Value weights = g.strided(weight);
  const Value slopes = loadColumn(g, grad, rows);
  const Value here = ~unpackMask(g.load(targetMask), Shape{rows, 1});
  const Value places = checkedIndex(where(here, loadColumn(g, maskedTarget, rows), 0), vocabulary);
  std::vector<Value> inputGrads;
  Value weightGrad;
  forPiecesOfRows(rows, [&](const auto& piece) {
    const Value probabilities =
        softmax ? piece(g.load(softmax))
                : softmaxFrom(roundedLogits(piece(x), weights), piece(loadColumn(g, logitsMax, rows)),
                              piece(loadColumn(g, sumExpLogits, rows)));
    const Value isTarget = piece(here) & equal(iota(g, vocabulary), piece(places));
    const Value ofLogits = (probabilities - cast(isTarget, DType::kF32)) * piece(slopes);
    inputGrads.push_back(matmul(ofLogits, weights, input.dtype()));
    weightGrad = matmul(transpose(ofLogits), piece(x), DType::kF32, weightGrad);
  });
  g.store(concat(inputGrads, 0), inputGradOut);
  g.store(weightGrad, weightGradOut);
}

}  // namespace foothill::ops
