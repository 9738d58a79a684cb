// The bookkeeping of vLLM-Ascend's speculative decoding.
#include <algorithm>

#include "math/axis.h"
#include "math/bisection.h"
#include "math/checks.h"
#include "math/indexed.h"
#include "ops/common/definition.h"

namespace foothill::ops {

extern constexpr Rules aclnnCopyAndExpandEagleInputsRules{
    kExact,
    {rule::dtypes("@inputs inputIdsOut positionsOut newTokenIndicesOut hiddenStateMappingOut", kIndices),
     rule::dtypes("isRejectedOut isMaskedOut", {DType::kI8, DType::kBool}),
     rule::rank("targetTokenIds nextTokenIds inputIdsOut", 1), rule::notEmpty("targetTokenIds nextTokenIds"),
     rule::range("paddingTokenId parallelDraftingTokenId", INT32_MIN, INT32_MAX),
     rule::range("numPaddingSlotsPerRequest", 1, INT32_MAX)}};
void aclnnCopyAndExpandEagleInputs(Graph& g, Input targetTokenIds, Input targetPositions, Input nextTokenIds,
                                   Input queryStartLoc, Input queryEndLoc, int64_t paddingTokenId,
                                   int64_t parallelDraftingTokenId, int64_t numPaddingSlotsPerRequest,
                                   bool shiftInputIds, int64_t totalInputTokens, Output inputIdsOut,
                                   Output positionsOut, Output isRejectedOut, Output isMaskedOut,
                                   Output newTokenIndicesOut, Output hiddenStateMappingOut) {
  const int64_t tokens = targetTokenIds.count(), requests = nextTokenIds.count(), room = inputIdsOut.count();
  const int64_t slots = numPaddingSlotsPerRequest, shift = shiftInputIds ? 1 : 0;
  require::within("totalInputTokens", totalInputTokens, tokens, tokens);
  require::shapeIs(queryStartLoc, Shape{requests + 1});
  require::sameShape(queryEndLoc, nextTokenIds);
  require::shapeIs(newTokenIndicesOut, Shape{elementCount(Shape{requests, slots})});
  for (const Operand* each : {&targetPositions, &hiddenStateMappingOut}) require::sameShape(*each, targetTokenIds);
  for (const Operand* each : {&positionsOut, &isRejectedOut, &isMaskedOut}) require::sameShape(*each, inputIdsOut);

  const auto load = [&](Input numbers) { return g.load(numbers, DType::kI64); };
  const Value bounds = load(queryStartLoc), ends = slice(bounds, 0, 1, requests), lasts = load(queryEndLoc);
  const Value moves = iota(g, requests) * (slots - shift), newEnds = ends + moves + (slots - shift);
  Value starts = slice(bounds, 0, 0, requests);
  starts = checked(
      starts, (starts >= 0) & (starts - 1 <= lasts) & (lasts < ends + shift) & (ends <= tokens) & (newEnds <= room),
      FOOTHILL_REQUIREMENT_SEQUENCE);
  const Value newStarts = starts + moves, kept = maximum(lasts + (1 - shift) - starts, 0);
  const auto ownersOf = [&](Value places, Value limits) {
    return minimum(placesAmong(limits, places, AmongEquals::kLast), requests - 1);
  };

  const Value places = iota(g, room), owners = ownersOf(places, newEnds);
  const auto each = [&](Value numbers) { return selectAlong(numbers, 0, owners); };
  const auto at = [&](Input old, Value place) { return selectAlong(load(old), 0, clamp(place, 0, tokens - 1)); };
  const Value place = places - each(newStarts), slot = place - each(kept);
  const Value inside = (place >= 0) & ((places < each(newEnds)) | (slot < slots));
  const Value rejected = inside & (slot >= slots), masked = inside & (slot > 0) & (slot < slots);
  const Value real = where(slot < 0, at(targetTokenIds, each(starts) + place + shift), each(load(nextTokenIds)));
  const Value ids = where(rejected, paddingTokenId, where(masked, parallelDraftingTokenId, where(inside, real, 0)));
  const Value positions = where(inside & ~rejected, at(targetPositions, each(starts)) + place, 0);
  const Value indices = flatten(unsqueeze(newStarts + kept, 1) + iota(g, slots));

  const Value olds = iota(g, tokens);
  const Value moved = (olds >= pick(starts, 0, 0)) & (olds < pick(ends, 0, requests - 1));
  const Value mapping = where(moved, olds + ownersOf(olds, ends) * (slots - 1), 0) * shift;
  g.store(ids, inputIdsOut);
  g.store(positions, positionsOut);
  g.store(rejected, isRejectedOut);
  g.store(masked, isMaskedOut);
  g.store(indices, newTokenIndicesOut);
  g.store(mapping, hiddenStateMappingOut);
}

extern constexpr Rules aclnnNgramSpecDecodeRules{
    kExact,
    {rule::dtypes("numTokens sampledTokenIds @outputs", {DType::kI32}),
     rule::dtypes("discardRequestMask", {DType::kI32, DType::kBool}), rule::rank("tokenIdsRef sampledTokenIds", 2),
     rule::extent("tokenIdsRef sampledTokenIds", 1, 1, kNoLimit), rule::range("vocabSize minN k", 1, INT32_MAX)}};
void aclnnNgramSpecDecode(Graph& g, Output tokenIdsRef, Input numTokens, Input sampledTokenIds,
                          Input discardRequestMask, int64_t vocabSize, int64_t minN, int64_t maxN, int64_t k,
                          Output nextTokenIdsOut, Output draftTokenIdsOut, Output numValidDraftTokensOut) {
  const int64_t batch = tokenIdsRef.shape()[0], room = tokenIdsRef.shape()[1], samples = sampledTokenIds.shape()[1];
  require::within("maxN", maxN, minN);
  require::shapeIs(sampledTokenIds, Shape{batch, samples});
  require::shapeIs(draftTokenIdsOut, Shape{batch, k});
  for (const Operand* each : {&numTokens, &discardRequestMask, &nextTokenIdsOut, &numValidDraftTokensOut}) {
    require::shapeIs(*each, Shape{batch});
  }

  const auto column = [&](Input numbers) { return unsqueeze(g.load(numbers, DType::kI64), 1); };
  const auto countOf = [](Value marks) { return sum(cast(marks, DType::kI64), 1); };
  const auto at = [](Value rows, Value places) { return gather(rows, 1, clamp(places, 0, rows.extent(1) - 1)); };
  const Value sampled = g.load(sampledTokenIds), places = iota(g, room);
  const Value valid = equal(column(discardRequestMask), 0) & notEqual(sampled, -1) & (sampled < vocabSize);
  const Value before = checked(column(numTokens), column(numTokens) >= 0, FOOTHILL_REQUIREMENT_SEQUENCE);
  const Value length = minimum(before + countOf(valid), room);
  const Value tokens = where((places >= before) & (places < length), at(where(valid, sampled, -1), places - before),
                             g.load(tokenIdsRef));

  // A row has no match of its own length or more.
  const int64_t n = std::min(minN, room);
  const Value suffix = at(tokens, length - n + iota(g, n)), follows = iota(g, room - n + 1) + n;
  const Value matches = pick(amin(equal(windows(tokens, 1, n, 1), unsqueeze(suffix, 1)), 2), 2, 0);
  const Value sources = amin(where(matches & (length > before), follows, room), 1) + iota(g, k);
  const Value drafts = where(sources < length, at(tokens, sources), -1);
  const Value validDrafts = amin(where(equal(drafts, -1), iota(g, k), k), 1), next = at(tokens, length - 1);
  g.store(flatten(next), nextTokenIdsOut);
  g.store(drafts, draftTokenIdsOut);
  g.store(flatten(validDrafts), numValidDraftTokensOut);
  g.store(tokens, tokenIdsRef);
}

}  // namespace foothill::ops
