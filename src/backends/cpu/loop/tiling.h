#pragma once

#include <bit>

#include "backends/cpu/loop/program.h"
#include "backends/cpu/loop/tuning.h"

namespace foothill::backends::cpu {

// The most elements in a tile, if every view and result needed scratch, but for what stays in chains that are run.
int64_t tileCapacity(const Program& program, bool runsChains);
// The most elements that are not worth sharing among threads.
inline int64_t blockCapacity(const Program& program) { return kBlockElements >> std::bit_width(program.cost() / 8U); }

// How a program is laid over its views. Two loops, rows and columns, are cut into blocks, which threads share out.
// A block is cut into tiles, and each tile is one row to the kernels.
struct Tiling {
  // A worker's tiles together stay in the first-level cache.
  static constexpr int64_t kScratchBytes = 24 << 10;

  enum class Access : uint8_t {
    kDirect,    // a tile is consecutive in the view
    kRepeated,  // a tile is one element of the view
    kPacked,    // a tile is copied through scratch memory
  };

  // `nest` walks the program's views. The whole job is `repeats` runs of it, at different addresses.
  Tiling(const Program& program, const Nest& nest, int64_t repeats);

  // For a small part of a job whose sources go on past it.
  void prefetchStreams(const Program& program);
  // A static name, such as "tiles, streaming".
  const char* path() const;
  bool isTransposed(int view) const { return (transposed >> view & 1) != 0; }

  Nest blocks;  // level 0 steps along the columns and level 1 along the rows
  Axis columns;
  Axis rows;
  int64_t blockColumns = 1;
  int64_t blockRows = 1;
  int64_t tileColumns = 1;
  int64_t tileRows = 1;  // more than 1 only with whole rows
  int64_t trafficBytes = 0;
  int64_t workBytes = 0;    // it takes about as long as moving this many
  uint32_t transposed = 0;  // a bit for each source whose part of a block is first transposed into a panel
  bool usesScratch = false;
  bool copiesBlocks = false;  // a plain copy that needs no tiles
  bool streaming = false;
  bool prefetchesToSecondLevel = false;
  Access access[kMaxOperands] = {};
  int64_t ahead[kMaxOperands] = {};  // as in Row

 private:
  void chooseRows(const Program& program);
  void chooseTiles(const Program& program);
  void chooseBlocks(const Program& program);
  void choosePrefetching(const Program& program);
  bool hasWholeLines(const Program& program) const;
  bool isStream(int view) const;
  int64_t aheadOf(int view, int64_t usual) const;
  Access accessOf(const Program& program, int view, bool wholeRows) const;
};

}  // namespace foothill::backends::cpu
