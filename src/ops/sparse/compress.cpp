// The compressed keys of native sparse attention: weighted sums over windows of tokens.
#include "math/axis.h"
#include "math/indexed.h"
#include "ops/sparse/sequences.h"

namespace foothill::ops {
namespace {

constexpr Rules kCompressing{
    kAccumulated,
    {rule::dtypes("input", kSparseTokens),
     rule::sameDType("input weight output outputCache outputGrad inputGrad weightGrad"), rule::notEmpty("input"),
     rule::words("layout", "TND"), rule::range("compressBlockSize compressStride", 1, kLargestBlock),
     rule::multipleOf("compressBlockSize compressStride", 16).on(k910B),
     rule::range("compressBlockSize", 16, 128).on(k910B), rule::extent("input", -1, 16, 256, 16).on(k910B),
     rule::extent("input", -2, 1, 128).on(k910B)}};
constexpr Rules kCompressingPacked{
    kAccumulated, {rule::like(kCompressing), rule::rank("input", 3), rule::range("actSeqLenType", 0, 0)}};

// [W, N, 1].
Value loadWindowWeights(Graph& g, Input weight, Input input, int64_t size) {
  require::shapeIs(weight, Shape{size, input.shape()[input.rank() - 2]});
  return unsqueeze(g.loadWide(weight), 2);
}

// [C, W]: the tokens of each window that fits in its sequence.
Value tokensOfWindows(Graph& g, IntArray totals, int64_t room, int64_t size, int64_t stride) {
  const std::vector<int64_t> lengths = lengthsFromTotals(totals, room);
  std::vector<int64_t> counts;
  counts.reserve(lengths.size());
  int64_t all = 0;
  for (const int64_t length : lengths) all += counts.emplace_back(length < size ? 0 : (length - size) / stride + 1);
  const PlacesInSequences window = placesInSequences(lengthsAsValue(g, counts), all);
  const Value firsts =
      selectAlong(beginningsOf(lengthsAsValue(g, lengths)), 0, window.sequence) + window.place * stride;
  return unsqueeze(firsts, 1) + iota(g, size);
}

// [C, W, N, D].
Value windowsOfInput(Input input, Value tokens) {
  return wide(splitAxis(selectAlong(tokens.graph->strided(input), 0, flatten(tokens)), 0, tokens.shape()));
}

}  // namespace

extern constexpr Rules aclnnNsaCompressRules = kCompressingPacked;
void aclnnNsaCompress(Graph& g, Input input, Input weight, OptionalIntArray actSeqLen, OptionalText /*layout*/,
                      int64_t compressBlockSize, int64_t compressStride, int64_t /*actSeqLenType*/, Output output) {
  const Value weights = loadWindowWeights(g, weight, input, compressBlockSize);
  const Value tokens = tokensOfWindows(g, actSeqLen, input.shape()[0], compressBlockSize, compressStride);
  require::shapeIs(output, spliced(input.shape(), 0, Shape{tokens.extent(0)}));
  g.store(pick(sum(windowsOfInput(input, tokens) * weights, 1), 1, 0), output);
}

extern constexpr Rules aclnnNsaCompressGradRules = kCompressingPacked;
void aclnnNsaCompressGrad(Graph& g, Input outputGrad, Input input, Input weight, OptionalIntArray actSeqLen,
                          int64_t compressBlockSize, int64_t compressStride, int64_t /*actSeqLenType*/,
                          OptionalText /*layout*/, Output inputGrad, Output weightGrad) {
  const Value weights = loadWindowWeights(g, weight, input, compressBlockSize);
  const Value tokens = tokensOfWindows(g, actSeqLen, input.shape()[0], compressBlockSize, compressStride);
  require::shapeIs(outputGrad, spliced(input.shape(), 0, Shape{tokens.extent(0)}));
  require::sameShape(inputGrad, input);
  require::sameShape(weightGrad, weight);
  const Value dy = unsqueeze(g.loadWide(outputGrad), 1);
  const Value ofWeights = sum(windowsOfInput(input, tokens) * dy, Axes::only(0) | Axes::only(3));
  g.store(sumInto(input.shape()[0], 0, flatten(tokens), flatten(dy * weights, 0, 1)), inputGrad);
  g.store(reshape(ofWeights, weight.shape()), weightGrad);
}

extern constexpr Rules aclnnNsaCompressWithCacheRules{
    kAccumulated,
    {rule::like(kCompressing), rule::dtypes("slotMapping blockTable", {DType::kI32}), rule::rank("input", 4),
     rule::rank("outputCache", 3), rule::rank("slotMapping", 1), rule::notEmpty("slotMapping"),
     rule::range("actSeqLenType", 1, 1), rule::oneOf("pageBlockSize", {64, 128}).on(k910B)}};
void aclnnNsaCompressWithCache(Graph& g, Input input, Input weight, Input slotMapping, OptionalIntArray actSeqLen,
                               OptionalInput blockTable, OptionalText /*layout*/, int64_t compressBlockSize,
                               int64_t compressStride, int64_t /*actSeqLenType*/, int64_t pageBlockSize,
                               Output outputCache) {
  const Value weights = loadWindowWeights(g, weight, input, compressBlockSize);
  require::within("pageBlockSize", pageBlockSize, input.shape()[1], input.shape()[1]);
  require::within("the number of lengths in actSeqLenOptional", actSeqLen.count(), slotMapping.count(),
                  slotMapping.count());
  require::shapeIs(outputCache, Shape{outputCache.shape()[0], input.shape()[2], input.shape()[3]});
  const Sequences sequences(g, {slotMapping, slotMapping.shape(), NamedArray<int64_t>("")}, {input, "BSND", actSeqLen},
                            blockTable, false);

  // Only the sequences whose last token completes a window are read or written.
  std::vector<int64_t> complete;
  std::vector<int64_t> firsts;
  for (const int64_t length : actSeqLen) {
    const bool completes = length >= compressBlockSize && (length - compressBlockSize) % compressStride == 0;
    if (completes) complete.push_back(std::ssize(firsts));
    firsts.push_back(completes ? length - compressBlockSize : -compressBlockSize);
  }
  if (complete.empty()) return;
  const Value tokens = withUnitAxes(lengthsAsValue(g, firsts), 2) + iota(g, compressBlockSize);
  const Value cache = sequences.loadKeys(input);
  std::vector<Value> sums;
  sequences.forSelected(tokens, 1, {1, cache.extent(2) * cache.extent(3)}, [&](const KeySelection& s) {
    sums.push_back(pick(sum(wide(s.read(cache)) * transpose(weights, 0, 1), 2), 2, 0));
  });
  const Value chosen = lengthsAsValue(g, complete);
  const Value slots = selectAlong(g.load(slotMapping), 0, chosen);
  const Value rows = cast(selectAlong(concat(sums, 0), 0, chosen), outputCache.dtype());
  g.store(updateAlong(g.strided(outputCache), 0, slots, rows, FOOTHILL_REDUCE_REPLACE), outputCache);
}

}  // namespace foothill::ops
