#pragma once

#include <cstdint>

#include "kernels/cpu/matmul/tiles.h"

// Where one way of running gives way to another, and the sizes of tiles and blocks. Those that decide the order of a
// sum are the same everywhere; machine.h has the ones that follow the processor.
namespace foothill::backends::cpu {

// ---- Pointwise work

// Work that moves this much is prefetched even if it does not stream; machine.h says how far.
inline constexpr int64_t kBeyondCacheBytes = int64_t{32} << 20;

inline constexpr int64_t kTileElements = 1024;
// Less would not repay the linking of a chain.
inline constexpr int64_t kChainedFromElements = 256;
// Up to this many bytes, the rows of a plain copy are moved without a kernel.
inline constexpr int64_t kCopiedRowBytes = 8192;
// Up to this many, too much of a ragged row lies in its first and last line for streaming to pay.
inline constexpr int64_t kUnstreamedRowBytes = 2048;
inline constexpr int64_t kBlockElements = 64 << 10;
// Up to this many elements, packing an operand whole costs less than ordering and merging its loops.
inline constexpr int64_t kPackWholeElements = 256;
// A node that costs this much is stored, rather than computed again wherever its result is broadcast.
inline constexpr int kWorthStoringCost = 4;
// Below this many elements, a call for each row costs more than packing several rows together.
inline constexpr int64_t kShortRow = 64;
// So it does for longer rows that can be packed with copies of this many bytes in all. A row costs more if it is ragged
// or takes several kernels, and most in a chain.
inline constexpr int64_t kShortRowBytes = 256;
inline constexpr int64_t kShortAwkwardRowBytes = 1536;
inline constexpr int64_t kShortChainedRowBytes = 2048;
// Up to this many updates, preparing the loop driver would cost more than it saves.
inline constexpr int64_t kRangeRowsElements = 64 << 10;
// So it would for any number of ranges of a few rows and at most this many bytes.
inline constexpr int64_t kShortRangeBytes = 1024;

inline constexpr int64_t kTransposeFromExtent = 8;
// Both sides of a transposed panel are read in runs long enough to prefetch.
inline constexpr int64_t kPanelColumns = 512;

// ---- Scatter and gather

// Indexed nodes move whole rows from this many elements.
inline constexpr int64_t kIndexedRowFromElements = 8;
// How far ahead they prefetch such rows, whose addresses the hardware cannot foresee.
inline constexpr int64_t kIndexedRowsAheadBytes = 2048;
// And how far within a row that is a stream of its own.
inline constexpr int64_t kWithinRowAheadBytes = 256;
// An element that is reached by its own index takes as long as this many bytes in a row.
inline constexpr int64_t kBytesPerScatteredElement = 32;
// Numbering an element that is named takes as long as widening and narrowing this many, and so does shadowing one.
inline constexpr int64_t kPackedPerCompacted = 48;
inline constexpr int64_t kPackedPerShadowed = 16;
// Rows that are combined need this many elements to repay a kernel's call.
inline constexpr int64_t kCombinedRowFromElements = 24;
// The part of a destination that a scatter keeps packed. Narrower strips are slower even where only they fit the
// second-level cache.
inline constexpr int64_t kStripBytes = 512 << 10;

// ---- Reductions, scans and sorts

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

// Lines shorter than this, or strided ones up to the limit, are normalised a vector of lines at a time.
inline constexpr int64_t kShortSoftmax = 48;
inline constexpr int64_t kLongestLaneSoftmax = 256;
// So are weighted sums taken along this many lines or more.
inline constexpr int64_t kLanesFromLines = 6;
// Otherwise a task has this many of their rows and columns.
inline constexpr int64_t kSummedRows = 256;
inline constexpr int64_t kSummedColumns = 1024;

// ---- Products

// Up to this many rows, reading the weights where they lie beats packing them.
inline constexpr int64_t kFewRows = 8;
// Unless the weights' columns are consecutive, that needs a depth of a vector or two.
inline constexpr int64_t kFewRowsFromDepth = 16;
// What few rows keep in the first-level cache: their own elements, and their sums.
inline constexpr int64_t kFewRowsElements = 4096;
inline constexpr int64_t kFewRowsSums = 2048;
// The same where the processor multiplies BF16, and the weights lie along the depth.
inline constexpr int64_t kBFloatRowsFrom = 4;
inline constexpr int64_t kFewBFloatRows = 32;
inline constexpr int64_t kBFloatRowsFromDepth = 256;
inline constexpr int64_t kBFloatRowsSums = 4096;
inline constexpr int64_t kFewByteRowsSums = 4096;

// A tile's rows of this depth take a quarter of the smallest first-level cache.
inline constexpr int64_t kPackedDepth = 320;
// The left side is converted this many rows at a time.
inline constexpr int64_t kWidenedRows = 8 * kernels::cpu::kTileRows;
// Packing a block again for this many rows costs under 1% of their time.
inline constexpr int64_t kMostRowsOfTask = 16 * kWidenedRows;

// Threads share out the segments of a grouped product if each gets at least this many of the largest.
inline constexpr int64_t kSegmentsOfThread = 4;

// Products with no side longer than this are done a vector of them at a time.
inline constexpr int64_t kTinySide = 16;
// A smaller matrix is factorised by plain loops.
inline constexpr int64_t kEigenFromSide = 8;

// This many multiply-adds in a tile take as long as moving a byte.
inline constexpr int64_t kMultiplyAddsPerByte = 2;

// ---- Attention

// Packing the keys and values again for this many queries costs about 3% of their time.
inline constexpr int64_t kQueriesOfTask = 32 * kernels::cpu::kTileRows;
// A block of keys and their values has about this many elements, so it fits half of the smallest second-level cache.
inline constexpr int64_t kKeyBlockElements = 32 << 10;
inline constexpr int64_t kMostKeysOfBlock = 256;
// The gradients also keep two matrices of a block's scores in that cache.
inline constexpr int64_t kKeysOfGradientBlock = 128;
// A task that wants only the keys' gradients widens all the queries again, for this many blocks.
inline constexpr int64_t kBlocksOfGradientTask = 2;

// ---- Convolution

// With fewer filters in a group, packing the patches costs more than it saves.
inline constexpr int64_t kPackedFromFilters = 4;
// With this many such groups, each is a lane, and a task stages up to this many vectors of each operand.
inline constexpr int64_t kLanesFromGroups = 8;
inline constexpr int64_t kLaneVectors = 2048;
// Winograd's transforms repay themselves from this many channels and filters, and results of a filter. A task has up to
// this many tiles.
inline constexpr int64_t kWinogradFromChannels = 16;
inline constexpr int64_t kWinogradFromResults = 512;
inline constexpr int64_t kWinogradTiles = 8 * kernels::cpu::kTileRows;
// An image with fewer results would leave much of its last panel empty, so the batch shares its panels.
inline constexpr int64_t kOwnPanelsFromResults = 512;
// If its rows are also shorter than this, a batch of that many lies innermost.
inline constexpr int64_t kShortResultRow = 16;
inline constexpr int64_t kBatchInsideFrom = 8;
// Without packing, a task has about this many results, so that its rows of the image stay in the cache.
inline constexpr int64_t kFilteredResults = 4096;
// A transposed convolution multiplies about this many rows by this many columns at a time, so that the product and the
// packed features share the second-level cache.
inline constexpr int64_t kBandRows = 288;
inline constexpr int64_t kBandColumns = 384;

}  // namespace foothill::backends::cpu
