#pragma once

#include <cstdint>

// The shapes of work along axes. Those that decide the order of a sum are the same on every machine.
namespace foothill::backends::cpu {

// A tile that is computed or packed, and a row of partial results, each fill a quarter of a first-level cache.
inline constexpr int64_t kFoldTileBytes = 8 << 10;
// A tile that is read where it lies needs no room, and is larger so that its call costs little.
inline constexpr int64_t kFoldDirectTileBytes = 64 << 10;
// The most terms that are added in order: within a row, and then across tiles or down a column.
inline constexpr int64_t kFoldChainTerms = 128;
inline constexpr int64_t kFoldLeafTerms = 32;
// An axis shorter than this leaves vectors mostly empty.
inline constexpr int64_t kFoldShortAxis = 16;
// A reduction with fewer independent parts than this is also cut along its terms, into pieces of at least that size.
inline constexpr int64_t kFoldParts = 64;
inline constexpr int64_t kFoldPieceBytes = 128 << 10;

// Strided lines are packed together until they fill this much, and until they use whole cache lines if that takes no
// more than the limit.
inline constexpr int64_t kPackedLinesBytes = 16 << 10;
inline constexpr int64_t kPackedLinesLimitBytes = 4 << 20;

}  // namespace foothill::backends::cpu
