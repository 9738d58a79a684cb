#pragma once

#include <memory>

#include "backends/cpu/loop/tiling.h"
#include "kernels/cpu/move.h"

// The loop driver: it runs a program over its views, and knows no dtype.
namespace foothill::backends::cpu {

// Runs blocks on one thread. What it packed or computed for one tile, it keeps while the addresses stay the same, so
// the sources must not change while it lives, other than as the target.
class MapWorker {
 public:
  MapWorker(const Program& program, const Tiling& tiling);
  MapWorker(const MapWorker&) = delete;
  MapWorker& operator=(const MapWorker&) = delete;
  ~MapWorker();

  void runBlocks(const Origins& origins, int64_t begin, int64_t end);

 private:
  void noteRepeatedResults(size_t index);
  void fillPanels(int64_t rows, int64_t columns);
  void runBlock(int64_t rows, int64_t columns);
  void runRowsInPlace(int64_t rows, int64_t columns);
  int64_t firstTileColumns(int64_t row) const;
  void runTile(int64_t row, int64_t column, int64_t rows, int64_t columns);
  void runChained(const Chain& chain, int64_t count, bool isLast, uint64_t& changed);
  uint64_t loadSources(int64_t row, int64_t column, int64_t rows, int64_t columns);

  const Program& program_;
  const Tiling& tiling_;
  int views_;
  Grid block_[kMaxOperands];
  const std::byte* loadedFrom_[kMaxOperands];
  int64_t loadedCount_ = 0;
  std::byte* slots_[Program::kMaxSlots];
  uint8_t repeated_[Program::kMaxInstructions];
  uint64_t repeatedSlots_ = 0;
  std::unique_ptr<std::byte[]> panels_;
  alignas(kCacheLine) std::byte scratch_[Tiling::kScratchBytes];
};

// Over the shape of the program's target.
Tiling tilingOf(const Program& program);

// Shares the blocks among threads. Returns the name of the path.
const char* runTiled(const Program& program, const Tiling& tiling, const Origins& origins);

// Runs the program once over the shape of its target, which must not overlap itself. Returns the name of the path.
const char* runProgram(const Program& program);

// Broadcasts and converts as needed.
inline const char* copy(const View& target, const View& source) { return runProgram(ProgramBuilder(target, source)); }

// runProgram, on this thread only.
void runProgramHere(const Program& program);

}  // namespace foothill::backends::cpu
