#pragma once

#include <foothill/backend.h>

// Ranges of inaccessible address space, each of which stands for some memory of the inner backend. A range that has
// been closed stays inaccessible for a while, so that a stale pointer does not name someone else's memory.
namespace foothill::backends::shadow {

// Registers the fork handlers. Call it once, before the others.
void start();

// `alignment` is 0 for a page. `inner` is 0 for a range that stands for itself.
FoothillAddress open(uint64_t bytes, uint64_t alignment, FoothillAddress inner);
// Returns the inner address.
FoothillAddress close(FoothillAddress address);

// An address outside the open ranges stays as it is.
FoothillAddress translate(FoothillAddress address);
// Whether the address lies in a range, open or lately closed, or in the gap after one.
bool covers(FoothillAddress address);

}  // namespace foothill::backends::shadow
