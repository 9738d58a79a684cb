#pragma once

#include <cstdint>

// Where one way of running gives way to another. None of these changes a result.
namespace foothill::backends::cpu {

// A smaller result is likely to be read again from the cache, and is written faster through it.
inline constexpr int64_t kStreamingFromBytes = int64_t{8} << 20;
// Work that moves this much is prefetched even if it does not stream; lookahead.h says how far.
inline constexpr int64_t kBeyondCacheBytes = int64_t{32} << 20;

inline constexpr int64_t kTileElements = 1024;
inline constexpr int64_t kBlockElements = 64 << 10;
// Up to this many elements, packing an operand whole costs less than ordering and merging its loops.
inline constexpr int64_t kPackWholeElements = 256;
// A node that costs this much is stored, rather than computed again wherever its result is broadcast.
inline constexpr int kWorthStoringCost = 4;
// Below this many elements, a call for each row costs more than packing several rows together.
inline constexpr int64_t kShortRow = 64;
// So it does for longer rows that can be packed with copies of this many bytes in all.
inline constexpr int64_t kShortRowBytes = 256;
// Up to this many updates, preparing the loop driver would cost more than it saves.
inline constexpr int64_t kRangeRowsElements = 64 << 10;
// So it would for any number of ranges of a few rows and at most this many bytes.
inline constexpr int64_t kShortRangeBytes = 1024;

inline constexpr int64_t kTransposeFromExtent = 8;
// A panel stays in the second-level cache while both sides are read in runs long enough to prefetch.
inline constexpr int64_t kPanelColumns = 512;
inline constexpr int64_t kPanelBytes = 256 << 10;

// Indexed nodes move whole rows from this many elements.
inline constexpr int64_t kIndexedRowFromElements = 8;
// How far ahead they prefetch such rows, whose addresses the hardware cannot foresee.
inline constexpr int64_t kIndexedRowsAheadBytes = 2048;
// And how far within a row that is a stream of its own.
inline constexpr int64_t kWithinRowAheadBytes = 256;
// An element that is reached by its own index takes as long as this many bytes in a row.
inline constexpr int64_t kBytesPerScatteredElement = 32;
// The part of a destination that a scatter keeps packed in the second-level cache.
inline constexpr int64_t kStripBytes = 512 << 10;

}  // namespace foothill::backends::cpu
