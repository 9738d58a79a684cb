#include "ops/attention/slots.h"

#include "math/axis.h"
#include "math/indexed.h"

namespace foothill::ops {
namespace {

// [blocks, pieces, slots, piece].
Shape shapeInPieces(Input cache) {
  constexpr int64_t kPieceBytes = 32;
  const int64_t piece = kPieceBytes / sizeOf(cache.dtype());
  const int64_t width = elementCount(cache.shape().part(2, 4));
  if (cache.empty() || width % piece != 0) {
    refuse("{} has shape {}, but under NZ must have slots of whole pieces of {}", cache.name(), cache.shape(), piece);
  }
  return {cache.shape()[0], width / piece, cache.shape()[1], piece};
}

}  // namespace

Slots::Slots(Graph& g, Output cache, SlotOrder order)
    : cache_(cache), old_(elementsOf(g, cache.unbounded())), target_(elementsTarget(g, cache.unbounded())) {
  if (order == SlotOrder::kSlotsFirst) return;
  if (order == SlotOrder::kInPieces) {
    const Shape shape = shapeInPieces(cache);
    isCopied_ = !isContiguous(cache.shape().part(1, 4), cache.strides().part(1, 4));
    old_ = reshape(old_, shape);
    if (!isCopied_) target_ = g.view(target_, shape, spliced(denseStrides(shape), 0, cache.strides().part(0, 1)), 0);
  }
  old_ = transpose(old_, 1, 2);
  if (!isCopied_) target_ = transpose(target_, 1, 2);
}

void Slots::refuseTokens(const char* name, Dims shape) const {
  refuse("{} has shape {}, but a token of {}, which has shape {}, does not fit a slot", cache_.name(), cache_.shape(),
         name, shape);
}

void Slots::write(Value tokens, const char* name, Value slots) const {
  if (elementCount(tokens.shape().part(1, tokens.rank())) != elementCount(shape())) refuseTokens(name, tokens.shape());
  if (tokens.count() == 0) return;
  require::notEmpty(cache_);
  Graph& g = *tokens.graph;
  const int64_t count = tokens.extent(0);
  const Value rows = reshape(bitcast(tokens, old_.dtype()), Shape{count, old_.extent(2), old_.extent(3)});

  // A token that is skipped writes to slot 0 what that slot would hold in the end without it.
  const Value lastToFirstSlot = amax(where(equal(slots, 0), iota(g, count), -1), 0);
  const Value ofFirstSlot = where(withUnitAxes(lastToFirstSlot, 2) < 0, slice(pick(old_, 0, 0), 0, 0, 1),
                                  selectAlong(rows, 0, maximum(lastToFirstSlot, 0)));
  const Value updates = where(withUnitAxes(slots, 2) < 0, ofFirstSlot, rows);
  const Value places = checkedIndex(maximum(slots, 0), old_.extent(0) * blockSize());
  const Value updated = updateAt(old_, 0, {places / blockSize(), places % blockSize()}, updates,
                                 FOOTHILL_REDUCE_REPLACE, NegativeIndices::kFault);
  g.store(isCopied_ ? reshape(transpose(updated, 1, 2), cache_.shape()) : updated, target_);
}

}  // namespace foothill::ops
