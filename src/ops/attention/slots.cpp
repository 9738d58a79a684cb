#include "ops/attention/slots.h"

#include "math/axis.h"
#include "math/indexed.h"

namespace foothill::ops {
namespace {

Value inSlotOrder(Value x, Input cache, SlotOrder order) {
  if (order == SlotOrder::kSlotsFirst) return x;
  if (order == SlotOrder::kHeadsFirst) return transpose(x, 1, 2);
  constexpr int64_t kPieceBytes = 32;
  const int64_t piece = kPieceBytes / sizeOf(cache.dtype());
  const int64_t width = elementCount(x.shape().part(2, 4));
  if (cache.empty() || width % piece != 0 || !isContiguous(cache.shape().part(1, 4), cache.strides().part(1, 4))) {
    refuse("{} has shape {} and strides {}, but under NZ must have contiguous blocks, and slots of whole pieces of {}",
           cache.name(), cache.shape(), cache.strides(), piece);
  }
  return x.graph->view(x, Shape{x.extent(0), x.extent(1), width / piece, piece},
                       Shape{cache.strides()[0], piece, x.extent(1) * piece, 1}, 0);
}

}  // namespace

Slots::Slots(Graph& g, Output cache, SlotOrder order)
    : cache_(cache),
      old_(inSlotOrder(elementsOf(g, cache.unbounded()), cache, order)),
      target_(inSlotOrder(elementsTarget(g, cache.unbounded()), cache, order)) {}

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
  g.store(updateAt(old_, 0, {places / blockSize(), places % blockSize()}, updates, FOOTHILL_REDUCE_REPLACE,
                   NegativeIndices::kFault),
          target_);
}

}  // namespace foothill::ops
