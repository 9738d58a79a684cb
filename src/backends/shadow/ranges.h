#pragma once

#include <foothill/backend.h>

// Ranges of address space that the program sees in checking mode. Most are inaccessible, and stand for some memory of
// the inner backend. A range that has been closed stays inaccessible for a while, so that a stale pointer does not
// name someone else's memory.
namespace foothill::backends::shadow {

// Repeated, this is NaN in every float of 16 bits or more, and out of range as an index.
inline constexpr uint16_t kPoison = 0x7FF8;
void poisonOnHost(void* memory, uint64_t bytes);

// These return the range's address. Only a reservation begins on a huge page.
FoothillAddress openForAllocation(uint64_t bytes, FoothillAddress inner);
FoothillAddress openForReservation(uint64_t bytes, FoothillAddress inner);
// Pages of the host's that stand for themselves.
FoothillAddress openPinned(uint64_t bytes);
// Returns the inner address.
FoothillAddress close(FoothillAddress address);

// An address outside the open ranges stays as it is.
FoothillAddress translate(FoothillAddress address);
// Whether the address lies in a range, open or lately closed, or in the gap after one.
bool covers(FoothillAddress address);

// Shows the host the shared mapping that part of a reservation stands for, and hides it again. They do nothing to other
// addresses.
bool openToHost(FoothillAddress address, uint64_t bytes);
void closeToHost(FoothillAddress address, uint64_t bytes);
bool substitutePoisonedPage(FoothillAddress address);

}  // namespace foothill::backends::shadow
