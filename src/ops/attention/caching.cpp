// Tokens that are normalised, rotated and quantised on their way to a cache. Only the last step rounds.
#include <string_view>

#include "math/indexed.h"
#include "math/norms.h"
#include "math/rope.h"
#include "ops/attention/caching_calls.h"
#include "ops/attention/slots.h"
#include "ops/common/heads.h"
#include "ops/common/optional_outputs.h"
#include "ops/common/row_codes.h"

namespace foothill::ops {
namespace {

constexpr ChipDTypes kPreparedTokens{.any = kSingleOrHalf, .chips = kHalves};
constexpr ChipDTypes kPreparedCaches{.any = kSingleOrHalf | kCodesOfAByte.any,
                                     .ascend910B = kHalves | kCodesOfAByte.ascend910B,
                                     .ascend950 = kHalves | kCodesOfAByte.ascend950};

// A cache, with the scale and the offset that it needs if it holds codes.
struct ScaledCache {
  Output cache;
  OptionalInput scale;
  OptionalInput offset;
  bool divides = false;

  // `tokens` is F32, [B, S, N, D].
  void write(Value tokens, SlotOrder order, Value slots) const {
    Graph& g = *tokens.graph;
    const bool holdsCodes = sizeOf(cache.dtype()) == 1;
    if (holdsCodes != static_cast<bool>(scale)) {
      refuse("{} has dtype {}, so {} must be {}", cache.name(), cache.dtype(), scale.name(),
             holdsCodes ? "given" : "null");
    }
    requireOnlyWith(offset, scale);
    const Value rows = flatten(tokens, 0, 1);
    const Dims heads = rows.shape().part(1, 3);
    const Value scaled = rescaled(rows, loadRowFactors(g, scale, heads), loadRowFactors(g, offset, heads), divides);
    Slots(g, cache, order)
        .write(holdsCodes ? quantized(scaled, cache.dtype()) : cast(rows, cache.dtype()), "the input", slots);
  }
};

// `places` is [B, S], each within its own sequence's block.
Value slotsInOwnBlocks(Value places, int64_t blockSize) {
  return checkedIndex(places, blockSize) + iotaAlong(*places.graph, places.shape(), 0) * blockSize;
}

Value slotOfEachToken(Graph& g, Input index, int64_t count) {
  require::shapeIs(index, Shape{count});
  return g.load(index, DType::kI64);
}

Value latentSlots(Graph& g, const LatentCaching& call, std::string_view mode) {
  const int64_t batch = call.kv.shape()[0];
  const int64_t length = call.kv.shape()[2];
  if (!mode.starts_with("PA")) {
    require::shapeIs(call.index, Shape{batch, length});
    require::within("the first extent of kCacheRef", call.kCacheRef.shape()[0], batch, batch);
    const Value places = g.load(call.index, DType::kI64);
    return flatten(where(places < 0, -1, slotsInOwnBlocks(maximum(places, 0), call.kCacheRef.shape()[2])));
  }
  if (!mode.starts_with("PA_BLK")) return slotOfEachToken(g, call.index, elementCount(Shape{batch, length}));
  const int64_t blockSize = call.kCacheRef.shape()[1];
  const int64_t blocks = (length + blockSize - 1) / blockSize;
  const Value places = iota(g, length);
  const Value given = reshape(slotOfEachToken(g, call.index, batch * blocks), Shape{batch, blocks});
  const Value begins = selectAlong(given, 1, places / blockSize);
  return flatten(where(begins < 0, -1, begins - begins % blockSize + places % blockSize));
}

// The keys and the values, as [B, N, S, D].
std::array<Value, 2> latentTokens(Graph& g, const LatentCaching& call) {
  const Value kv = g.loadWide(call.kv);
  const int64_t width = kv.extent(3);
  const int64_t normalised = call.gamma.count();
  const int64_t rotated = call.cos.shape()[3];
  require::sameShape(call.sin, call.cos);
  require::broadcastable(call.cos, withExtent(kv.shape(), 3, rotated));
  if (rotated > width || normalised != (call.v ? width : width - rotated)) {
    refuse("kv has shape {}, which does not suit a gamma of {} and angles of {}", kv.shape(), normalised, rotated);
  }
  const Value unit = rmsNorm(slice(kv, 3, 0, normalised), 1, g.load(call.gamma), call.epsilon).values;
  const Value turned = rope(evensFirst(call.v ? slice(unit, 3, 0, rotated) : slice(kv, 3, normalised, rotated)),
                            g.load(call.cos), g.load(call.sin), rotated / 2);
  if (!call.v) return {turned, unit};
  require::shapeIs(call.v, withExtent(kv.shape(), 3, call.v.shape()[3]));
  return {concat({turned, slice(unit, 3, rotated, width - rotated)}, 3), g.loadWide(call.v)};
}

// x is [B, S, N, D]. There are D angles for each token, or for each sequence.
Value withHalvesRotated(Value x, Input cos, Input sin) {
  require::sameShape(sin, cos);
  Shape shape = withExtent(x.shape(), 2, 1);
  if (cos.shape() == Shape{shape[0], shape[3]}) shape[1] = 1;
  if (shape[3] % 2 != 0 || cos.count() != elementCount(shape) || cos.shape()[cos.rank() - 1] != shape[3]) {
    refuse("cos has shape {}, but must hold {}, where the last extent is even", cos.shape(), Dims(shape));
  }
  return rope(x, reshape(x.graph->load(cos), shape), reshape(x.graph->load(sin), shape), shape[3] / 2);
}

// The queries, keys and values of [B, S, all their heads, D].
std::array<Value, 3> splitHeads(Value x, int64_t queries, int64_t keys) {
  return {slice(x, 2, 0, queries), slice(x, 2, queries, keys),
          slice(x, 2, queries + keys, x.extent(2) - queries - keys)};
}

void storeInShape(Value x, Dims shape, OptionalOutput out) {
  if (!out) return;
  require::shapeIs(out, shape);
  x.graph->store(reshape(x, shape), out);
}

// x as F32, [B, S, width].
Value dequantisedTokens(Graph& g, const RequantisedCaching& call) {
  const Value x = call.x.rank() == 2 ? unsqueeze(g.load(call.x), 1) : g.load(call.x);
  if ((x.dtype() == DType::kI32) != static_cast<bool>(call.weightScale)) {
    refuse("x has dtype {}, but must be INT32 if weightScale is given, and only then", x.dtype());
  }
  const auto load = [&](OptionalInput factors, Dims shape) {
    if (!factors) return Value();
    requireOnlyWith(factors, call.weightScale);
    require::countIs(factors, elementCount(shape));
    return reshape(g.load(factors), shape);
  };
  const Shape row{x.extent(2)};
  const Value rowScale = load(call.activationScale, withExtent(x.shape(), 2, 1));
  return wide(scaledSums(x, scalingOf(load(call.weightScale, row), {}, rowScale, load(call.bias, row))));
}

constexpr Rules kLatentCaching{
    kAccumulated,
    {rule::dtypes("kv gamma cos sin", kPreparedTokens), rule::sameDType("kv kRopeOut cKvOut"),
     rule::sameDType("kv gamma cos sin").on(kChips), rule::dtypes("index", {.any = kIndices, .chips = {DType::kI64}}),
     rule::dtypes("kCacheRef ckvCacheRef", kPreparedCaches),
     rule::dtypes("kRopeScale ckvScale kRopeOffset cKvOffset", {DType::kF32}),
     rule::rank("kv cos kCacheRef ckvCacheRef", 4), rule::rank("gamma", 1), rule::notEmpty("kCacheRef"),
     rule::extent("cos", -1, 2, kNoLimit, 2), rule::extent("cos", -1, 64, 64).on(k910B),
     rule::words("cacheMode", "Norm PA PA_BNSD PA_NZ PA_BLK_BNSD PA_BLK_NZ")}};

}  // namespace

extern constexpr Rules aclnnKvRmsNormRopeCacheRules{
    kAccumulated, {rule::like(kLatentCaching), rule::extent("gamma", 0, 512, 512).on(k910B)}};
void aclnnKvRmsNormRopeCache(Graph& g, const LatentCaching& call) {
  const std::string_view mode = call.cacheMode != nullptr ? call.cacheMode : "";
  const SlotOrder paged = mode.ends_with("NZ") ? SlotOrder::kInPieces : SlotOrder::kSlotsFirst;
  const SlotOrder order = mode.starts_with("PA") ? paged : SlotOrder::kHeadsFirst;
  require::shapeIs(call.ckvCacheRef, withExtent(call.kCacheRef.shape(), 3, call.ckvCacheRef.shape()[3]));
  const auto [keys, values] = latentTokens(g, call);
  const Value slots = latentSlots(g, call, mode);
  ScaledCache{call.kCacheRef, call.kRopeScale, call.kRopeOffset}.write(transpose(keys, 1, 2), order, slots);
  ScaledCache{call.ckvCacheRef, call.ckvScale, call.cKvOffset}.write(transpose(values, 1, 2), order, slots);
  storeInShape(keys, keys.shape(), outputIf(call.isOutputKv, call.kRopeOut));
  storeInShape(values, values.shape(), outputIf(call.isOutputKv, call.cKvOut));
}

extern constexpr Rules aclnnKvRmsNormRopeCacheV2Rules{
    kAccumulated, {rule::like(kLatentCaching), rule::sameDType("kv v"), rule::rank("v", 4)}};
void aclnnKvRmsNormRopeCacheV2(Graph& g, const LatentCaching& call) { aclnnKvRmsNormRopeCache(g, call); }

extern constexpr Rules aclnnQkvRmsNormRopeCacheRules{
    kAccumulated,
    {rule::dtypes("qkv qGamma kGamma cos sin", kPreparedTokens),
     rule::sameDType("qkv qOut qOutBeforeQuant kOutBeforeQuant vOutBeforeQuant"), rule::dtypes("index", kIndices),
     rule::dtypes("kCacheRef vCacheRef", kPreparedCaches), rule::dtypes("kScale vScale kOffset vOffset", {DType::kF32}),
     rule::rank("cos", 2), rule::rank("kCacheRef vCacheRef", 4), rule::length("qkvSize", 4, 4),
     rule::length("headNums", 3, 3), rule::range("qkvSize", 0, INT32_MAX), rule::range("headNums", 1, INT32_MAX),
     rule::words("cacheMode", "PA_NZ")}};
void aclnnQkvRmsNormRopeCache(Graph& g, const NormalisedCaching& call) {
  const Dims size = call.qkvSize.dims();
  const Dims heads = call.headNums.dims();
  if (heads[0] + heads[1] + heads[2] != size[2] || size[3] == 0) {
    refuse("qkvSize is {}, but must end in the sum of headNums, {}, and a positive size", size, heads);
  }
  const int64_t tokens = size[0] * size[1];
  require::shapeIs(call.qkv, Shape{tokens, size[2] * size[3]});
  require::shapeIs(call.vCacheRef, Shape{call.kCacheRef.shape()[0], call.vCacheRef.shape()[1],
                                         call.kCacheRef.shape()[2], call.vCacheRef.shape()[3]});
  const auto prepared = [&](Value x, Input gamma) {
    require::shapeIs(gamma, Shape{size[3]});
    return withHalvesRotated(rmsNorm(x, 1, g.load(gamma), call.epsilon).values, call.cos, call.sin);
  };
  const auto store = [&](Value x, OptionalOutput out) { storeInShape(x, Shape{tokens, x.extent(2) * size[3]}, out); };
  const auto [q, k, values] = splitHeads(reshape(g.loadWide(call.qkv), size), heads[0], heads[1]);
  const Value queries = prepared(q, call.qGamma);
  const Value keys = prepared(k, call.kGamma);
  const Value slots = slotOfEachToken(g, call.index, tokens);
  ScaledCache{call.kCacheRef, call.kScale, call.kOffset, true}.write(keys, SlotOrder::kHeadsFirst, slots);
  ScaledCache{call.vCacheRef, call.vScale, call.vOffset, true}.write(values, SlotOrder::kHeadsFirst, slots);
  store(queries, call.qOut);
  store(queries, call.qOutBeforeQuant);
  store(keys, call.kOutBeforeQuant);
  store(values, call.vOutBeforeQuant);
}

extern constexpr Rules aclnnDequantRopeQuantKvcacheRules{
    kExact,
    {rule::dtypes("x", {.any = kSingleOrHalf | DTypeSet{DType::kI32}, .chips = kHalves | DTypeSet{DType::kI32}}),
     rule::dtypes("cos", kPreparedTokens), rule::sameDType("cos sin qOut kOut vOut"),
     rule::dtypes("kCacheRef vCacheRef", {DType::kI8}), rule::dtypes("indices", kIndices),
     rule::dtypes("scaleK scaleV offsetK offsetV weightScale activationScale", {DType::kF32}),
     rule::dtypes("bias", kSingleOrHalf | DTypeSet{DType::kI32}), rule::ranks("x", 2, 3), rule::ranks("cos", 2, 4),
     rule::rank("kCacheRef", 4), rule::notEmpty("kCacheRef"), rule::length("sizeSplits", 3, 3),
     rule::range("sizeSplits", 0, INT32_MAX), rule::words("quantMode", "static"), rule::words("layout", "BSND"),
     rule::words("cacheMode", "contiguous page")}};
void aclnnDequantRopeQuantKvcache(Graph& g, const RequantisedCaching& call) {
  require::sameShape(call.vCacheRef, call.kCacheRef);
  const Dims cache = call.kCacheRef.shape();
  const Dims splits = call.sizeSplits.dims();
  const int64_t size = cache[3];
  const Value x = dequantisedTokens(g, call);
  if (splits[0] % size != 0 || splits[1] != elementCount(cache.part(2, 4)) || splits[2] != splits[1] ||
      splits[0] + splits[1] + splits[2] != x.extent(2)) {
    refuse("sizeSplits is {}, but must split the {} elements of a token into whole heads, and two slots of {}", splits,
           x.extent(2), cache.part(2, 4));
  }
  const auto [q, k, values] = splitHeads(splitAxis(x, 2, Shape{x.extent(2) / size, size}), splits[0] / size, cache[2]);
  const Value keys = withHalvesRotated(k, call.cos, call.sin);

  const bool paged = call.cacheMode != nullptr && std::string_view(call.cacheMode) == "page";
  Value slots = slotOfEachToken(g, call.indices, elementCount(x.shape().part(0, paged ? 2 : 1)));
  if (!paged) slots = flatten(slotsInOwnBlocks(unsqueeze(slots, 1) + iota(g, x.extent(1)), cache[1]));
  ScaledCache{call.kCacheRef, call.scaleK, call.offsetK}.write(keys, SlotOrder::kSlotsFirst, slots);
  ScaledCache{call.vCacheRef, call.scaleV, call.offsetV}.write(values, SlotOrder::kSlotsFirst, slots);
  const auto store = [&](Value heads, OptionalOutput out) {
    storeInShape(heads, spliced(call.x.shape(), call.x.rank() - 1, heads.shape().part(2, 4)), out);
  };
  store(withHalvesRotated(q, call.cos, call.sin), call.qOut);
  store(keys, outputIf(call.kvOutput, call.kOut));
  store(values, outputIf(call.kvOutput, call.vOut));
}

}  // namespace foothill::ops
