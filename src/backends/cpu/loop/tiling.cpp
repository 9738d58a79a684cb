#include "backends/cpu/loop/tiling.h"

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "backends/cpu/loop/machine.h"
#include "backends/cpu/loop/threads.h"
#include "backends/cpu/loop/tuning.h"

namespace foothill::backends::cpu {
namespace {

constexpr int64_t kLeastStreamedBytes = 8 << 20;

int viewCountOf(const Program& program) { return static_cast<int>(program.views().size()); }

bool hasChain(const Program& program) {
  return std::ranges::any_of(program.instructions(), [](const auto& each) { return each.chain != nullptr; });
}

}  // namespace

int64_t tileCapacity(const Program& program, bool runsChains) {
  int64_t bytes = 0;
  for (const View& view : program.views()) bytes += view.shape.size() > 0 || bytes == 0 ? view.size() : 0;
  for (const Program::Instruction& instruction : program.instructions()) {
    if (!runsChains || !instruction.staysInChain) bytes += instruction.kernel.outSize;
  }
  const int64_t padding = kCacheLine * (viewCountOf(program) + static_cast<int64_t>(program.instructions().size()));
  const int64_t fitting = std::min(kTileElements, (Tiling::kScratchBytes - padding) / bytes);
  const int64_t unit = fitting >= kLongestChainBlock ? kLongestChainBlock : fitting >= kCacheLine ? kCacheLine : 1;
  return fitting / unit * unit;
}

Tiling::Tiling(const Program& program, const Nest& nest, int64_t repeats) : blocks(nest) {
  blocks.orderBy(Program::kTarget);
  const View& target = program.views()[Program::kTarget];
  const int64_t elements = saturatedProduct(blocks.count(), repeats);
  int64_t elementBytes = 0;
  bool inPlace = false;
  for (int view = 0; view < viewCountOf(program); ++view) {
    if (program.views()[view].shape.size() > 0) elementBytes += program.views()[view].size();
    inPlace |= view != Program::kTarget && program.views()[view].data == target.data;
  }
  trafficBytes = saturatedProduct(elements, elementBytes);
  // A chain widens and rounds 16-bit numbers between its links.
  const int64_t cost = int64_t{program.cost()} * (target.size() == 2 && hasChain(program) ? 2 : 1);
  workBytes = std::max(trafficBytes, saturatedProduct(elements, cost));

  columns = blocks.take(0);
  chooseRows(program);
  chooseTiles(program);
  chooseBlocks(program);
  // In place, the line is in the cache already, and so are those at the ends of short, ragged rows.
  const bool hasShortRuns =
      tileRows == 1 && columns.extent * target.size() <= kUnstreamedRowBytes && !hasWholeLines(program);
  const int64_t resultBytes = saturatedProduct(elements, target.size()), least = machine().streamingFromBytes;
  int64_t heldBytes = 0;
  for (const View& view : program.views())
    heldBytes += std::min(saturatedProduct(elementCount(view.shape), view.size()), least);
  // A somewhat smaller result is lost from the cache too, if it is one of three streams.
  const bool isLarge = resultBytes >= least || (resultBytes >= kLeastStreamedBytes && heldBytes / 5 >= least / 2);
  streaming = !inPlace && !hasShortRuns && access[Program::kTarget] == Access::kDirect && isLarge;
  copiesBlocks = program.onlyCopies() && !streaming && transposed == 0 &&
                 (usesScratch || (rows.extent > 1 && columns.extent * target.size() <= kCopiedRowBytes));
  choosePrefetching(program);
}

void Tiling::chooseRows(const Program& program) {
  const auto isTransposedOn = [&](int view, const Axis& axis) {
    const int size = program.views()[view].size();
    return axis.steps[view] == size && std::abs(columns.steps[view]) > size &&
           std::min(axis.extent, columns.extent) >= kTransposeFromExtent;
  };
  int chosen = 0;
  for (int level = 0; level < blocks.rank() && transposed == 0; ++level) {
    for (int view = 1; view < viewCountOf(program); ++view) {
      if (!isTransposedOn(view, blocks[level])) continue;
      transposed |= 1U << view;
      chosen = level;
    }
  }
  if (transposed == 0 && blocks.rank() > 0 && columns.extent * blocks[0].extent < kShortRow) {
    for (int level = 1; level < blocks.rank(); ++level) {
      if (blocks[level].extent > blocks[chosen].extent) chosen = level;
    }
  }
  rows = blocks.take(chosen);
}

Tiling::Access Tiling::accessOf(const Program& program, int view, bool wholeRows) const {
  if (isTransposed(view)) return Access::kDirect;
  const int64_t step = columns.steps[view];
  if (wholeRows && rows.steps[view] != step * columns.extent) return Access::kPacked;
  if (step == program.views()[view].size() || (view == Program::kTarget && columns.extent == 1)) return Access::kDirect;
  return step == 0 ? Access::kRepeated : Access::kPacked;
}

bool Tiling::hasWholeLines(const Program& program) const {
  return (columns.extent * program.views()[Program::kTarget].size() | rows.steps[Program::kTarget]) % kCacheLine == 0;
}

void Tiling::chooseTiles(const Program& program) {
  const int64_t capacity = tileCapacity(program, true);
  int64_t copiedBytes = 0;
  for (int view = 0; view < viewCountOf(program); ++view) {
    // An operand that is the same in every row is packed only once.
    if (rows.steps[view] == 0 || accessOf(program, view, true) == accessOf(program, view, false)) continue;
    copiedBytes += program.views()[view].size();
  }
  const bool isAwkward = !program.isOneLoop() || !hasWholeLines(program);
  const int64_t shortBytes = hasChain(program) ? kShortChainedRowBytes
                             : isAwkward       ? kShortAwkwardRowBytes
                                               : kShortRowBytes;
  bool runsInPlace =
      program.isOneLoop() && columns.extent >= kLongestChainBlock && trafficBytes < machine().streamingFromBytes;
  for (int view = 0; view < viewCountOf(program); ++view)
    runsInPlace &= accessOf(program, view, false) != Access::kPacked;
  const bool wholeRows =
      rows.extent > 1 && !(runsInPlace && copiedBytes > 0) && columns.extent <= capacity / 2 &&
      (columns.extent < kShortRow || (copiedBytes * columns.extent <= shortBytes && transposed == 0));
  usesScratch = !program.isOneLoop();
  for (int view = 0; view < viewCountOf(program); ++view) {
    access[view] = accessOf(program, view, wholeRows);
    usesScratch |= access[view] == Access::kPacked;
  }
  tileColumns = usesScratch ? std::min(columns.extent, capacity) : columns.extent;
  if (!wholeRows) return;
  // Whole cache lines leave the kernels no ragged ends.
  const int64_t period = kCacheLine / std::gcd(kCacheLine, columns.extent);
  // A small job would spend more on filling large tiles with the operands that repeat than it saved.
  tileRows = (hasChain(program) ? capacity : std::clamp(rows.extent * columns.extent / 8, capacity / 2, capacity)) /
             columns.extent;
  if (tileRows >= period) tileRows -= tileRows % period;
  tileRows = std::min(tileRows, rows.extent);
}

void Tiling::chooseBlocks(const Program& program) {
  if (transposed != 0) {
    int widest = 1;
    for (int view = 1; view < viewCountOf(program); ++view) {
      if (isTransposed(view)) widest = std::max(widest, program.views()[view].size());
    }
    blockColumns = std::min(columns.extent, kPanelColumns);
    blockRows = machine().panelBytes / (blockColumns * widest);
  } else {
    // A job of a few blocks would be shared unevenly.
    const int64_t threads = threadsFor(workBytes),
                  elements = saturatedProduct(blocks.count(), rows.extent * columns.extent);
    const int64_t share =
        divideUp(divideUp(std::max<int64_t>(elements, 1), 4 * threads), kTileElements) * kTileElements;
    const int64_t capacity =
        threads > 1 ? std::min(blockCapacity(program), std::max(share, 4 * kTileElements)) : blockCapacity(program);
    blockColumns = std::min(columns.extent, capacity);
    blockRows = capacity / blockColumns;
  }
  blockRows = std::min(rows.extent, divideUp(blockRows, tileRows) * tileRows);
  blocks.insert(0, inPieces(rows, blockRows));
  blocks.insert(0, inPieces(columns, blockColumns));
}

bool Tiling::isStream(int view) const {
  return access[view] == Access::kDirect && !isTransposed(view) && (rows.extent == 1 || rows.steps[view] != 0);
}

void Tiling::prefetchStreams(const Program& program) {
  for (int view = 1; view < viewCountOf(program); ++view) ahead[view] = aheadOf(view, kFoldAheadBytes);
}

void Tiling::choosePrefetching(const Program& program) {
  const bool beyondCache = trafficBytes >= kBeyondCacheBytes;
  if (!beyondCache && !streaming) {
    bool skips = false;
    for (int view = 1; view < viewCountOf(program) && rows.extent > 1 && tileRows == 1; ++view)
      skips |= isStream(view) && rows.steps[view] != columns.extent * columns.steps[view];
    if (trafficBytes < kParallelFromBytes || !hasChain(program)) return;
    if (skips || machine().lookahead.forChains) return prefetchStreams(program);
    // A chain reads its streams in turns, so each rests while the third-level cache answers another.
    for (int view = 1; view < viewCountOf(program) && trafficBytes >= machine().streamingFromBytes; ++view)
      ahead[view] = aheadOf(view, machine().lookahead.cached);
    return;
  }
  int streams = 0;
  for (int view = 1; view < viewCountOf(program); ++view) streams += isStream(view) ? 1 : 0;
  const int64_t tileElements = tileRows * std::min(tileColumns, blockColumns);
  // Between kernels that take turns, a stream rests for most of each tile.
  const bool takesTurns = !program.isOneLoop() && tileRows == 1;
  const Lookahead& bytes = machine().lookahead;
  prefetchesToSecondLevel =
      bytes.secondLevel > 0 && beyondCache && (takesTurns || transposed != 0 || (streams > 1 && !streaming));

  int64_t usual = prefetchesToSecondLevel ? bytes.secondLevel : bytes.cached;
  if (streaming) usual = streams == 1 ? bytes.alone : bytes.streaming;
  for (int view = 1; view < viewCountOf(program); ++view) {
    ahead[view] = aheadOf(view, takesTurns ? std::max(tileElements * columns.steps[view], bytes.alone) : usual);
  }
  if (streaming) ahead[Program::kTarget] = aheadOf(Program::kTarget, tileElements * columns.steps[Program::kTarget]);
}

int64_t Tiling::aheadOf(int view, int64_t usual) const {
  if (!isStream(view)) return 0;
  const int64_t runBytes = blockColumns * columns.steps[view];
  // What follows a short run in memory is not what is read next.
  if (rows.extent > 1 && rows.steps[view] != runBytes && runBytes < 2 * machine().lookahead.alone) {
    return rows.steps[view] * std::min(divideUp(machine().lookahead.alone, runBytes), rows.extent - 1);
  }
  return usual;
}

const char* Tiling::path() const {
  if (copiesBlocks) return "copied blocks";
  if (transposed != 0) return streaming ? "transposed panels, streaming" : "transposed panels";
  if (tileRows > 1) return streaming ? "joined rows, streaming" : "joined rows";
  if (usesScratch) return streaming ? "tiles, streaming" : "tiles";
  return streaming ? "rows, streaming" : "rows";
}

}  // namespace foothill::backends::cpu
