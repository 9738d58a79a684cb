#include "backends/cpu/loop/map.h"

#include <algorithm>
#include <utility>

#include "backends/cpu/loop/one_tile.h"
#include "backends/cpu/loop/threads.h"
#include "kernels/cpu/scan.h"

namespace foothill::backends::cpu {
namespace {

using Access = Tiling::Access;

// One line more than a row needs keeps a panel's rows from sharing cache sets. Joined rows must be consecutive.
int64_t panelRowStep(const Tiling& tiling, int size) {
  return tiling.tileRows > 1 ? tiling.blockColumns * size : wholeLines(tiling.blockColumns * size) + kCacheLine;
}

Origins originsOf(const Program& program) {
  Origins origins{};
  for (size_t view = 0; view < program.views().size(); ++view) origins[view] = program.views()[view].data;
  return origins;
}

struct PortSlots {
  explicit PortSlots(const Chain& chain) {
    for (const Port port : chain.ports) (port.isResult ? results : inputs) |= uint64_t{1} << port.slot;
  }
  uint64_t inputs = 0;
  uint64_t results = 0;
};

}  // namespace

MapWorker::MapWorker(const Program& program, const Tiling& tiling)
    : program_(program), tiling_(tiling), views_(static_cast<int>(program.views().size())) {
  if (tiling.copiesBlocks) return;
  std::byte* unused = scratch_;
  const auto takeTile = [&](int size) {
    return std::exchange(unused, unused + wholeLines(tiling.tileRows * tiling.tileColumns * size));
  };
  int64_t panelBytes = 0;
  for (int view = 0; view < views_; ++view) {
    const int size = program.views()[view].size();
    loadedFrom_[view] = nullptr;
    if (tiling.access[view] == Access::kPacked) slots_[view] = takeTile(size);
    if (tiling.access[view] == Access::kRepeated) repeatedSlots_ |= uint64_t{1} << view;
    if (tiling.isTransposed(view)) panelBytes += wholeLines(tiling.blockRows * panelRowStep(tiling, size));
  }
  if (panelBytes > 0)
    panels_ = std::make_unique_for_overwrite<std::byte[]>(static_cast<size_t>(panelBytes + kCacheLine));

  const auto instructions = program.instructions();
  for (size_t index = 0, nextLoop = 0; index < instructions.size(); ++index) {
    const Program::Instruction& instruction = instructions[index];
    if (index + 1 < instructions.size() && !instruction.staysInChain) {
      slots_[Program::slotOfResult(index)] = takeTile(instruction.kernel.outSize);
    }
    repeated_[index] = 0;
    for (int input = 0; input < instruction.kernel.inputCount; ++input) {
      repeated_[index] |= (repeatedSlots_ >> instruction.inputs[input] & 1) << input;
    }
    if (index == nextLoop) {
      nextLoop += instruction.span;
      if (nextLoop < instructions.size()) noteRepeatedResults(index);
    }
  }
}

// What is computed from repeated operands alone is needed only once in a tile.
void MapWorker::noteRepeatedResults(size_t index) {
  const Program::Instruction& instruction = program_.instructions()[index];
  if (instruction.chain != nullptr) {
    const PortSlots ports(*instruction.chain);
    if ((ports.inputs & ~repeatedSlots_) == 0) repeatedSlots_ |= ports.results;
  } else if (repeated_[index] == (1 << instruction.kernel.inputCount) - 1) {
    repeatedSlots_ |= uint64_t{1} << Program::slotOfResult(index);
  }
}

MapWorker::~MapWorker() {
  if (tiling_.streaming) finishStreaming();
}

void MapWorker::runBlocks(const Origins& origins, int64_t begin, int64_t end) {
  Cursor cursor(tiling_.blocks, begin);
  for (int64_t block = begin; block < end; ++block) {
    if (block > begin) cursor.advance();
    for (int view = 0; view < views_; ++view) {
      block_[view] = {origins[view] + cursor.offset(view), tiling_.rows.steps[view], tiling_.columns.steps[view]};
    }
    const int64_t columns = pieceOf(tiling_.columns, tiling_.blockColumns, cursor.turn(0)).extent;
    const int64_t rows = pieceOf(tiling_.rows, tiling_.blockRows, cursor.turn(1)).extent;
    if (tiling_.copiesBlocks) {
      copyGrid(block_[Program::kTarget], block_[1], rows, columns, program_.views()[1].size());
      continue;
    }
    if (tiling_.transposed != 0) fillPanels(rows, columns);
    const bool isPlain = rows > 1 && !tiling_.usesScratch && !tiling_.streaming && tiling_.tileRows == 1;
    isPlain ? runRowsInPlace(rows, columns) : runBlock(rows, columns);
  }
}

void MapWorker::fillPanels(int64_t rows, int64_t columns) {
  std::byte* unused = panels_.get() + -reinterpret_cast<uintptr_t>(panels_.get()) % kCacheLine;
  for (int view = 0; view < views_; ++view) {
    if (!tiling_.isTransposed(view)) continue;
    const int size = program_.views()[view].size();
    const Grid panel{unused, panelRowStep(tiling_, size), size};
    unused += wholeLines(tiling_.blockRows * panel.rowStep);
    transposeGrid(panel, block_[view], rows, columns, size);
    block_[view] = panel;
    loadedFrom_[view] = nullptr;
  }
}

void MapWorker::runBlock(int64_t rows, int64_t columns) {
  for (int64_t row = 0; row < rows; row += tiling_.tileRows) {
    const int64_t tileRows = std::min(tiling_.tileRows, rows - row);
    int64_t column = 0;
    for (int64_t end = firstTileColumns(row); column < columns; end += tiling_.tileColumns) {
      runTile(row, column, tileRows, std::min(end, columns) - column);
      column = end;
    }
  }
}

// One loop on whole rows where they lie, which needs none of a tile's bookkeeping.
void MapWorker::runRowsInPlace(int64_t rows, int64_t columns) {
  const Program::Instruction& instruction = program_.instructions()[0];
  const Grid target = block_[Program::kTarget];
  if (instruction.chain != nullptr) {
    int64_t steps[Program::kMaxSlots];
    for (int view = 0; view < views_; ++view) {
      const int slot = view == Program::kTarget ? Program::slotOfResult(instruction.span - 1U) : view;
      slots_[slot] = block_[view].data;
      steps[slot] = block_[view].rowStep;
      loadedFrom_[view] = nullptr;
    }
    return runChain(*instruction.chain, {slots_, repeatedSlots_, columns, tiling_.ahead, views_, false, rows, steps});
  }
  Row run{.repeated = repeated_[0],
          .widened = instruction.widened,
          .prefetchesToSecondLevel = tiling_.prefetchesToSecondLevel,
          .outAhead = tiling_.ahead[Program::kTarget]};
  for (int input = 0; input < instruction.kernel.inputCount; ++input)
    run.ahead[input] = tiling_.ahead[instruction.inputs[input]];
  for (int64_t row = 0; row < rows; ++row) {
    run.out = target.from(row, 0).data;
    run.count = columns;
    for (int input = 0; input < instruction.kernel.inputCount; ++input)
      run.in[input] = block_[instruction.inputs[input]].from(row, 0).data;
    runRow(instruction.kernel, run);
  }
}

// The first of a row's tiles is cut short so that the others begin on a cache line of the target.
int64_t MapWorker::firstTileColumns(int64_t row) const {
  if (tiling_.access[Program::kTarget] != Access::kDirect || tiling_.tileColumns <= kCacheLine)
    return tiling_.tileColumns;
  const Grid target = block_[Program::kTarget].from(row, 0);
  // A row kernel finds the first whole line itself, and a chain streams only from the start of one.
  if (tiling_.tileColumns >= tiling_.blockColumns) {
    const auto head = static_cast<int64_t>(-reinterpret_cast<uintptr_t>(target.data) % kCacheLine) / target.columnStep;
    const bool cuts =
        tiling_.streaming && tiling_.tileRows == 1 && head > 0 && program_.instructions()[0].chain != nullptr;
    return cuts ? head : tiling_.tileColumns;
  }
  return tiling_.tileColumns -
         static_cast<int64_t>(reinterpret_cast<uintptr_t>(target.data) % kCacheLine) / target.columnStep;
}

// Returns a bit for each slot that differs from the previous tile.
uint64_t MapWorker::loadSources(int64_t row, int64_t column, int64_t rows, int64_t columns) {
  const bool grown = rows * columns > std::exchange(loadedCount_, rows * columns);
  uint64_t changed = 0;
  for (int view = 1; view < views_; ++view) {
    const Grid tile = block_[view].from(row, column);
    if (std::exchange(loadedFrom_[view], tile.data) == tile.data && !grown) continue;
    changed |= uint64_t{1} << view;
    if (tiling_.access[view] == Access::kPacked) {
      const int size = program_.views()[view].size();
      copyGrid({slots_[view], columns * size, size}, tile, rows, columns, size);
    } else {
      slots_[view] = tile.data;
    }
  }
  return changed;
}

void MapWorker::runChained(const Chain& chain, int64_t count, bool isLast, uint64_t& changed) {
  const PortSlots ports(chain);
  if (!isLast && (changed & ports.inputs) == 0) return;
  changed |= ports.results;
  if ((repeatedSlots_ & ports.results) != 0) count = std::min(count, kCacheLine);
  runChain(chain, {slots_, repeatedSlots_, count, tiling_.ahead, views_, isLast && tiling_.streaming});
}

void MapWorker::runTile(int64_t row, int64_t column, int64_t rows, int64_t columns) {
  uint64_t changed = loadSources(row, column, rows, columns);
  const Grid target = block_[Program::kTarget].from(row, column);
  const bool packsTarget = tiling_.access[Program::kTarget] == Access::kPacked;

  const auto instructions = program_.instructions();
  std::byte*& result = slots_[Program::slotOfResult(instructions.size() - 1)];
  result = packsTarget ? slots_[Program::kTarget] : target.data;
  for (size_t index = 0; index < instructions.size(); index += instructions[index].span) {
    const Program::Instruction& instruction = instructions[index];
    if (instruction.chain != nullptr) {
      runChained(*instruction.chain, rows * columns, index + instruction.span == instructions.size(), changed);
      continue;
    }
    Row run{.count = rows * columns,
            .repeated = repeated_[index],
            .widened = instruction.widened,
            .prefetchesToSecondLevel = tiling_.prefetchesToSecondLevel};
    uint64_t stale = 0;
    for (int input = 0; input < instruction.kernel.inputCount; ++input) {
      run.in[input] = slots_[instruction.inputs[input]];
      if (instruction.inputs[input] < kMaxOperands) run.ahead[input] = tiling_.ahead[instruction.inputs[input]];
      stale |= changed >> instruction.inputs[input] & 1;
    }
    if (index + 1 == instructions.size()) {
      run.out = result;
      run.streaming = tiling_.streaming;
      run.outAhead = tiling_.ahead[Program::kTarget];
    } else if (stale != 0) {
      run.out = slots_[Program::slotOfResult(index)];
      if ((repeatedSlots_ >> Program::slotOfResult(index) & 1) != 0) {
        run.count = std::min<int64_t>(run.count, instruction.kernel.lanes);
      }
      changed |= uint64_t{1} << Program::slotOfResult(index);
    } else {
      continue;
    }
    runRow(instruction.kernel, run);
  }

  if (packsTarget) {
    const int size = instructions.back().kernel.outSize;
    copyGrid(target, {slots_[Program::kTarget], columns * size, size}, rows, columns, size);
  }
}

Tiling tilingOf(const Program& program) {
  return {program, Nest(program.views()[Program::kTarget].shape, program.views()), 1};
}

const char* runTiled(const Program& program, const Tiling& tiling, const Origins& origins) {
  forRanges(tiling.blocks.count(), tiling.workBytes,
            [&](int64_t begin, int64_t end) { MapWorker(program, tiling).runBlocks(origins, begin, end); });
  return tiling.path();
}

const char* runProgram(const Program& program) {
  if (const OneTile tile(program); tile.fits()) return tile.run(program, originsOf(program));
  return runTiled(program, tilingOf(program), originsOf(program));
}

void runProgramHere(const Program& program) {
  const Tiling tiling = tilingOf(program);
  MapWorker(program, tiling).runBlocks(originsOf(program), 0, tiling.blocks.count());
}

}  // namespace foothill::backends::cpu
