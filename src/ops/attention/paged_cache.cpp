#include "math/axis.h"
#include "math/indexed.h"
#include "ops/attention/heads.h"

namespace foothill::ops {
namespace {

// Writes each token to its slot, or nowhere if that is negative.
void writeToSlots(Graph& g, Input tokens, Input slotMapping, Output cache, bool inPieces) {
  // Select takes no 8-bit floats.
  const auto bits = [&](Value x) { return kFloat8.contains(x.dtype()) ? g.reinterpret(x, DType::kU8) : x; };
  const auto bySlot = [&](Value x) { return inPieces ? transpose(bits(x), 1, 2) : bits(x); };
  const Value old = bySlot(g.strided(cache));
  const int64_t count = tokens.shape()[0];
  const Shape shape{count, old.extent(2), old.extent(3)};
  require::shapeIs(slotMapping, Shape{count});
  if (inPieces ? elementCount(tokens.shape().part(1, 3)) != shape[1] * shape[2] : tokens.shape() != shape) {
    refuse("{} has shape {}, but a token of {}, which has shape {}, does not fit a slot", cache.name(), cache.shape(),
           tokens.name(), tokens.shape());
  }
  if (tokens.empty()) return;
  require::notEmpty(cache);
  const Value given = cast(g.strided(slotMapping), DType::kI64);
  const Value rows = reshape(bits(g.strided(tokens)), shape);

  // A token that is skipped writes to slot 0 what that slot would hold in the end without it.
  const Value lastToFirstSlot = amax(where(equal(given, 0), iota(g, count), -1), 0);
  const Value ofFirstSlot = where(withUnitAxes(lastToFirstSlot, 2) < 0, slice(pick(old, 0, 0), 0, 0, 1),
                                  selectAlong(rows, 0, maximum(lastToFirstSlot, 0)));
  const Value updates = where(withUnitAxes(given, 2) < 0, ofFirstSlot, rows);
  const Value slots = checkedIndex(maximum(given, 0), old.extent(0) * old.extent(1));
  g.store(updateAt(old, 0, {slots / old.extent(1), slots % old.extent(1)}, updates, FOOTHILL_REDUCE_REPLACE,
                   NegativeIndices::kFault),
          bySlot(g.target(cache.unbounded())));
}

}  // namespace

extern constexpr Rules aclnnScatterPaKvCacheRules{
    kExact,
    {rule::dtypes("key", kSingleOrHalf | kFloat8 | (kIntegers - DTypeSet{DType::kI64, DType::kU64})),
     rule::sameDType("key value keyCacheRef valueCacheRef"), rule::dtypes("slotMapping", kIndices),
     rule::absent("compressLens compressSeqOffset seqLens"), rule::rank("key value", 3),
     rule::rank("keyCacheRef valueCacheRef", 4), rule::words("cacheMode", "Norm PA_NZ"),
     rule::words("scatterMode", "None"), rule::range("strides", 1, 1), rule::range("offsets", 0, 0)}};

void aclnnScatterPaKvCache(Graph& g, Input key, Output keyCacheRef, Input slotMapping, Input value,
                           Output valueCacheRef, OptionalInput /*compressLens*/, OptionalInput /*compressSeqOffset*/,
                           OptionalInput /*seqLens*/, OptionalText cacheMode, OptionalText /*scatterMode*/,
                           OptionalIntArray /*strides*/, OptionalIntArray /*offsets*/) {
  const bool inPieces = cacheMode != nullptr && std::string_view(cacheMode) == "PA_NZ";
  writeToSlots(g, key, slotMapping, keyCacheRef, inPieces);
  writeToSlots(g, value, slotMapping, valueCacheRef, inPieces);
}

}  // namespace foothill::ops
