#pragma once

#include <cstddef>
#include <cstdint>

#include "base/dtype.h"

namespace foothill::kernels::cpu {

// An element, as a key that rises in the wanted order, and where it stands in its line.
struct RankEntry {
  int64_t key;
  int64_t place;

  bool operator<(const RankEntry& other) const { return key != other.key ? key < other.key : place < other.place; }
};

// Puts lines of one integer or floating dtype in order, stably, and keeps the first `kept` of each.
struct Ranking {
  Ranking(DType dtype, bool descending, bool nanFirst, int64_t length, int64_t kept);

  // How many entries `run` needs as its workspace.
  int64_t entryCount() const;
  void run(const std::byte* line, std::byte* values, std::byte* indices, RankEntry* entries) const {
    kernel(*this, line, values, indices, entries);
  }
  // Where the element stands that would get this rank. `room` is aligned to a cache line, and one longer than the line.
  int64_t placeOfRank(const std::byte* line, int size, int64_t rank, std::byte* room) const;
  // Whether it is quicker to pass over most elements than to sort them all.
  bool selects() const { return kept <= length / 8 || kept == 1; }

  int64_t length;
  int64_t kept;
  int64_t flip;      // the bits of a key that are inverted
  int64_t infinity;  // its bits, or 0 for integers
  bool nanFirst;
  void (*kernel)(const Ranking&, const std::byte* line, std::byte* values, std::byte* indices, RankEntry* entries);
};

// Sorts entries that are in the order of their places. There is room for as many again behind them. Returns where the
// result lies.
const RankEntry* sortEntries(RankEntry* entries, int64_t count);

// Moves the least `kept` entries to the front, in order if `ordered`, and in any case with the greatest of them last.
void keepLeastEntries(RankEntry* entries, int64_t count, int64_t kept, bool ordered);

}  // namespace foothill::kernels::cpu
