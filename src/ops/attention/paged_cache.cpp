#include "math/axis.h"
#include "math/bisection.h"
#include "math/indexed.h"
#include "ops/attention/slots.h"

namespace foothill::ops {
namespace {

constexpr DTypeSet kCached = kSingleOrHalf | kFloat8 | (kIntegers - DTypeSet{DType::kI64, DType::kU64});

bool isInPieces(OptionalText cacheMode) { return cacheMode != nullptr && std::string_view(cacheMode) == "PA_NZ"; }

void scatterTokens(Graph& g, Input tokens, Input slotMapping, Output cache, bool inPieces) {
  const Slots slots(g, cache, inPieces ? SlotOrder::kHeadsFirst : SlotOrder::kSlotsFirst);
  require::shapeIs(slotMapping, Shape{tokens.shape()[0]});
  if (!inPieces && tokens.shape().part(1, 3) != slots.shape()) slots.refuseTokens(tokens.name(), tokens.shape());
  slots.write(elementsOf(g, tokens.unbounded()), tokens.name(), g.load(slotMapping, DType::kI64));
}

// For each row of a gather's result.
struct TokenPlaces {
  Value isToken;  // false after the last sequence
  Value block;    // -1 if the table has none
  Value slot;
};

TokenPlaces placesOfTokens(Value table, Value lengths, Value offsets, int64_t count, int64_t blockSize) {
  const Value ends = scan(FOOTHILL_REDUCTION_SUM, checkedIndex(minimum(lengths, count), count + 1), 0);
  const Value rows = iota(*table.graph, count);
  const Value number = placesAmong(ends, rows, AmongEquals::kLast);
  const Value sequence = minimum(number, ends.count() - 1);
  const Value place = rows - selectAlong(padAlong(ends, 0, 1, -1), 0, sequence);
  Value column = place / blockSize;
  if (offsets) column = column + floorDivide(selectAlong(offsets, 0, sequence), blockSize);
  const Value within = clamp(column, 0, table.extent(1) - 1);
  const Value block = cast(selectAt(table, 0, {sequence, within}, NegativeIndices::kFault), DType::kI64);
  return {number < ends.count(), where(equal(column, within), block, -1), place % blockSize};
}

void gatherTokens(Graph& g, Value cache, Input operand, const TokenPlaces& places, Output out) {
  const Shape shape{places.slot.count(), cache.extent(2), cache.extent(3)};
  if (out.shape()[0] != shape[0] || out.count() != elementCount(shape)) {
    refuse("{} has shape {}, but must have {} rows that each hold a slot of {}, which has shape {}", out.name(),
           out.shape(), shape[0], operand.name(), operand.shape());
  }
  const Value within = clamp(places.block, 0, cache.extent(0) - 1);
  const Value tokens = selectAt(cache, 0, {within, places.slot}, NegativeIndices::kFault);
  const Value found = where(withUnitAxes(equal(places.block, within), 2), tokens, 0);
  g.store(where(withUnitAxes(places.isToken, out.rank() - 1), reshape(found, out.shape()), elementsOf(g, out)),
          elementsTarget(g, out));
}

}  // namespace

extern constexpr Rules aclnnScatterPaKvCacheRules{
    kExact,
    {rule::dtypes("key", kCached), rule::sameDType("key value keyCacheRef valueCacheRef"),
     rule::dtypes("slotMapping", kIndices), rule::absent("compressLens compressSeqOffset seqLens"),
     rule::rank("key value", 3), rule::rank("keyCacheRef valueCacheRef", 4), rule::words("cacheMode", "Norm PA_NZ"),
     rule::words("scatterMode", "None"), rule::range("strides", 1, 1), rule::range("offsets", 0, 0)}};

void aclnnScatterPaKvCache(Graph& g, Input key, Output keyCacheRef, Input slotMapping, Input value,
                           Output valueCacheRef, OptionalInput /*compressLens*/, OptionalInput /*compressSeqOffset*/,
                           OptionalInput /*seqLens*/, OptionalText cacheMode, OptionalText /*scatterMode*/,
                           OptionalIntArray /*strides*/, OptionalIntArray /*offsets*/) {
  scatterTokens(g, key, slotMapping, keyCacheRef, isInPieces(cacheMode));
  scatterTokens(g, value, slotMapping, valueCacheRef, isInPieces(cacheMode));
}

extern constexpr Rules aclnnScatterPaCacheRules{
    kExact,
    {rule::dtypes("key", kCached), rule::sameDType("key keyCacheRef"), rule::dtypes("slotMapping", kIndices),
     rule::absent("compressLens compressSeqOffset seqLens"), rule::rank("key", 3), rule::rank("keyCacheRef", 4),
     rule::words("cacheMode", "Norm")}};

void aclnnScatterPaCache(Graph& g, Input key, Output keyCacheRef, Input slotMapping, OptionalInput /*compressLens*/,
                         OptionalInput /*compressSeqOffset*/, OptionalInput /*seqLens*/, OptionalText /*cacheMode*/) {
  scatterTokens(g, key, slotMapping, keyCacheRef, false);
}

extern constexpr Rules aclnnGatherPaKvCacheRules{
    kExact,
    {rule::dtypes("keyCache valueCache", kCached), rule::sameDType("keyCache keyRef"),
     rule::sameDType("valueCache valueRef"), rule::dtypes("blockTables seqLens seqOffset", kIndices),
     rule::rank("keyCache valueCache", 4), rule::ranks("keyRef valueRef", 2, 3), rule::rank("blockTables", 2),
     rule::notEmpty("keyCache valueCache blockTables"), rule::words("cacheMode", "Norm PA_NZ")}};

void aclnnGatherPaKvCache(Graph& g, Input keyCache, Input valueCache, Input blockTables, Input seqLens, Output keyRef,
                          Output valueRef, OptionalInput seqOffset, OptionalText cacheMode, bool isSeqLensCumsum) {
  const auto bySlot = [&](Input cache) {
    return isInPieces(cacheMode) ? transpose(elementsOf(g, cache), 1, 2) : elementsOf(g, cache);
  };
  const Value keys = bySlot(keyCache);
  const Value values = bySlot(valueCache);
  if (values.shape().part(0, 2) != keys.shape().part(0, 2)) {
    refuse("valueCache has shape {}, but must have the blocks and slots of keyCache, {}", valueCache.shape(),
           keyCache.shape());
  }
  const int64_t batch = blockTables.shape()[0];
  require::shapeIs(seqLens, Shape{isSeqLensCumsum ? batch + 1 : batch});
  if (seqOffset) require::shapeIs(seqOffset, Shape{batch});
  require::within("the first extent of keyRef", keyRef.shape()[0], 0, INT32_MAX);

  const Value given = g.load(seqLens, DType::kI64);
  const Value lengths = isSeqLensCumsum ? slice(given, 0, 1, batch) - slice(given, 0, 0, batch) : given;
  const Value offsets = seqOffset ? g.load(seqOffset, DType::kI64) : Value();
  const TokenPlaces places = placesOfTokens(g.load(blockTables), lengths, offsets, keyRef.shape()[0], keys.extent(1));
  gatherTokens(g, keys, keyCache, places, keyRef);
  gatherTokens(g, values, valueCache, places, valueRef);
}

}  // namespace foothill::ops
