#pragma once

#include "ir/values.h"

namespace foothill {

// A view together with the address of its element [0, ..., 0].
struct Placed {
  const FoothillValue& value;
  FoothillAddress address;
};

// From a view's lowest byte to just past its highest; empty for an empty view.
struct ByteSpan {
  FoothillAddress begin;
  FoothillAddress end;
};
ByteSpan spanOf(const Placed& view);

// False only if the two certainly share no byte. Sees through interleaved views and column slices of one matrix.
bool mayOverlap(const Placed& a, const Placed& b);

// Whether each element of `output` lies exactly on the element of `input` that broadcasts to it.
bool coincide(const Placed& input, const Placed& output);

// False only if no two positions of the view share an address.
bool mayOverlapItself(const FoothillValue& value);

}  // namespace foothill
