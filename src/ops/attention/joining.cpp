// Attention over all keys, from the results over parts of them.
#include <cmath>
#include <string_view>
#include <vector>

#include "math/indexed.h"
#include "math/segments.h"
#include "ops/common/definition.h"
#include "ops/common/optional_outputs.h"

namespace foothill::ops {
namespace {

constexpr int64_t kCopiesOfRingStatistic = 8;

// exp(x - greatest), even where both are -inf.
Value shareBeside(Value x, Value greatest) { return where(equal(x, greatest), 1, exp(x - greatest)); }

// For each token and head, its place among statistics that hold each sequence as [N, S].
Value placesBySequence(Value ends, int64_t tokens, int64_t heads) {
  Graph& g = *ends.graph;
  const Value sequence = segmentOfEach(ends, tokens);
  const Value end = unsqueeze(selectAlong(ends, 0, sequence), 1);
  const Value begin = unsqueeze(selectAlong(padAlong(ends, 0, 1, -1), 0, sequence), 1);
  return begin * (heads - 1) + iota(g, heads) * (end - begin) + unsqueeze(iota(g, tokens), 1);
}

bool isWord(Text text, std::string_view word) { return text != nullptr && text == word; }

}  // namespace

extern constexpr Rules aclnnRingAttentionUpdateV2Rules{
    kAccumulated,
    {rule::dtypes("prevAttnOut", kSingleOrHalf), rule::sameDType("prevAttnOut curAttnOut attnOutOut"),
     rule::dtypes("prevSoftmaxMax prevSoftmaxSum curSoftmaxMax curSoftmaxSum softmaxMaxOut softmaxSumOut",
                  DTypeSet{DType::kF32}),
     rule::dtypes("actualSeqQlen", DTypeSet{DType::kI64}), rule::rank("prevAttnOut", 3),
     rule::ranks("prevSoftmaxMax", 3, 4), rule::rank("actualSeqQlen", 1),
     rule::words("inputLayout inputSoftmaxLayout", "SBH TND")}};
void aclnnRingAttentionUpdateV2(Graph& g, Input prevAttnOut, Input prevSoftmaxMax, Input prevSoftmaxSum,
                                Input curAttnOut, Input curSoftmaxMax, Input curSoftmaxSum, OptionalInput actualSeqQlen,
                                OptionalText inputLayout, OptionalText inputSoftmaxLayout, Output attnOutOut,
                                Output softmaxMaxOut, Output softmaxSumOut) {
  const bool packed = isWord(inputLayout, "TND");
  const Dims shape = prevAttnOut.shape();
  const int64_t heads = packed ? shape[1] : prevSoftmaxMax.shape()[1];
  const Shape statistic = packed ? Shape{shape[0], heads, kCopiesOfRingStatistic}
                                 : Shape{shape[1], heads, shape[0], kCopiesOfRingStatistic};
  for (const Operand* each : {&curAttnOut, &attnOutOut}) require::sameShape(*each, prevAttnOut);
  for (const Operand* each :
       {&prevSoftmaxMax, &prevSoftmaxSum, &curSoftmaxMax, &curSoftmaxSum, &softmaxMaxOut, &softmaxSumOut}) {
    require::shapeIs(*each, statistic);
  }
  if (packed && (!actualSeqQlen || actualSeqQlen.empty())) refuse("actualSeqQlen is null or empty, but TND needs it");
  if (!packed && (heads < 1 || shape[2] % heads != 0)) {
    refuse("prevAttnOut has shape {}, but its last extent must be a multiple of the {} heads", shape, heads);
  }

  const Value places =
      packed && !isWord(inputSoftmaxLayout, "TND") ? placesBySequence(g.load(actualSeqQlen), shape[0], heads) : Value();
  const Value greatest = maximum(g.load(prevSoftmaxMax), g.load(curSoftmaxMax));
  const Value earlier = g.load(prevSoftmaxSum) * shareBeside(g.load(prevSoftmaxMax), greatest);
  const Value later = g.load(curSoftmaxSum) * shareBeside(g.load(curSoftmaxMax), greatest);
  const Value total = earlier + later;
  const auto weighted = [&](Input part, Value share) {
    Value weight = pick(where(equal(total, 0), 0, share / total), -1, 0);
    if (!packed) {
      return splitAxis(g.loadWide(part), 2, Shape{heads, shape[2] / heads}) * unsqueeze(moveAxis(weight, 2, 0), 3);
    }
    if (places) weight = reshape(selectAlong(flatten(weight), 0, flatten(places)), places.shape());
    return g.loadWide(part) * unsqueeze(weight, 2);
  };
  g.store(reshape(weighted(prevAttnOut, earlier) + weighted(curAttnOut, later), shape), attnOutOut);
  g.store(greatest, softmaxMaxOut);
  g.store(total, softmaxSumOut);
}

extern constexpr Rules aclnnAttentionUpdateRules{
    kAccumulated,
    {rule::dtypes("lse lseOut", DTypeSet{DType::kF32}), rule::dtypes("out", kSingleOrHalf),
     rule::sameDType("out localOut"), rule::rank("out", 2), rule::length("lse", 1),
     rule::length("lse", 1, 16).on(kChips), rule::extent("out", 1, 8, 512, 8).on(kChips),
     rule::oneOf("updateType", {0, 1})}};
void aclnnAttentionUpdate(Graph& g, InputList lse, InputList localOut, int64_t updateType, Output out,
                          OptionalOutput lseOut) {
  require::sameSize(localOut, lse);
  const Shape rows{out.shape()[0]};
  const Operand joinedLse = outputIf(updateType == 1, lseOut);
  if (joinedLse) require::shapeIs(joinedLse, rows);
  std::vector<Value> logs;
  Value greatest;
  for (const Operand& part : lse) {
    require::shapeIs(part, rows);
    logs.push_back(where(isInfinite(g.load(part)), -INFINITY, g.load(part)));
    greatest = greatest ? maximum(greatest, logs.back()) : logs.back();
  }
  Value total;
  Value joined;
  for (int part = 0; part < lse.count(); ++part) {
    require::sameShape(localOut[part], out);
    const Value share = shareBeside(logs[part], greatest);
    const Value term = where(unsqueeze(isInfinite(logs[part]), 1), 0, g.loadWide(localOut[part]) * unsqueeze(share, 1));
    total = total ? total + share : share;
    joined = joined ? joined + term : term;
  }
  g.store(joined / unsqueeze(total, 1), out);
  g.store(greatest + log(total), joinedLse);
}

}  // namespace foothill::ops
