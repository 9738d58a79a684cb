#pragma once

#include "ops/common/elements.h"

namespace foothill::ops {

// How a cache of rank 4 lies. A piece counts as a head.
enum class SlotOrder : uint8_t {
  kSlotsFirst,  // [blocks, slots, heads, size]
  kHeadsFirst,  // [blocks, heads, slots, size]
  kInPieces,    // with the shape of kSlotsFirst, but each block's memory as [pieces, slots, 32 bytes]
};

// A cache that is written a token at a time. Its slots are numbered through all its blocks.
class Slots {
 public:
  Slots(Graph& g, Output cache, SlotOrder order);

  int64_t blockSize() const { return old_.extent(1); }
  // Of one slot.
  Dims shape() const { return old_.shape().part(2, 4); }

  // Writes each of `tokens`, along their first axis, to its I64 slot, or nowhere if that is negative. They have the
  // cache's dtype, or that of its elementsOf.
  void write(Value tokens, const char* name, Value slots) const;
  [[noreturn]] void refuseTokens(const char* name, Dims shape) const;

 private:
  Operand cache_;
  Value old_;
  Value target_;
  bool isCopied_ = false;  // whole, since no strides give the pieces of a block with gaps
};

}  // namespace foothill::ops
