#include "backends/cpu/nodes/reduce/fold_plan.h"

#include <cstdlib>

#include "backends/cpu/loop/tuning.h"

namespace foothill::backends::cpu {
namespace {

// The source with the most elements, whose layout decides the order of the loops.
int leadingSource(const Program& program) {
  const auto views = program.views();
  int leading = 1;
  for (int view = 2; view < static_cast<int>(views.size()); ++view) {
    if (elementCount(views[view].shape) > elementCount(views[leading].shape)) leading = view;
  }
  return leading;
}

// The innermost loop, unless it is short and another is longer.
Axis takeTileAxis(Nest& nest) {
  int chosen = 0;
  for (int level = 1; level < nest.rank() && nest[chosen].extent < kFoldShortAxis / 2; ++level) {
    if (nest[level].extent > nest[chosen].extent) chosen = level;
  }
  return nest.take(chosen);
}

// How ill the sources suit rows that run along this axis.
int packingCost(const Program& program, const Axis& axis) {
  int cost = 0;
  for (int view = 1; view < static_cast<int>(program.views().size()); ++view) {
    if (axis.steps[view] != program.views()[view].size()) cost += axis.steps[view] == 0 ? 1 : 4;
  }
  return cost;
}

Nest nestOverTerms(const Job& job) {
  View views[kMaxOperands];
  std::copy(job.program.views().begin(), job.program.views().end(), views);
  views[Program::kTarget] = job.outputs[0];
  return {job.inputs[0].shape, {views, job.program.views().size()}};
}

}  // namespace

FoldPlan::FoldPlan(const Job& job, const FoldKernels& kernels, Axes axes, const FoldKernels& ofSource)
    : kernels(kernels),
      size(job.inputs[0].size()),
      groups(nestOverTerms(job)),
      tiles(groups),
      costBytes(saturatedProduct(groups.count(), size + job.program.cost())) {
  chooseAxes(job, axes);
  if (ofSource.eachRow != nullptr) readDirectly(ofSource, job.program.views()[1].size());
  chooseLengths();
}

void FoldPlan::chooseAxes(const Job& job, Axes axes) {
  const int rank = groups.rank();
  for (int axis = 0; axis < rank; ++axis) (axes.contains(axis) ? groups : tiles)[rank - 1 - axis].extent = 1;
  const int leading = leadingSource(job.program);
  groups.orderBy(leading);
  tiles.orderBy(leading);
  kept = takeTileAxis(groups);
  folded = takeTileAxis(tiles);

  if (std::min(kept.extent, folded.extent) < kFoldShortAxis / 2) {
    alongRows = folded.extent > kept.extent;
  } else if (const int saved = packingCost(job.program, kept) - packingCost(job.program, folded); saved != 0) {
    alongRows = saved > 0;
  } else {
    alongRows = std::abs(folded.steps[leading]) < std::abs(kept.steps[leading]);
  }
  direct = job.program.onlyCopies() && (alongRows ? folded : kept).steps[1] == size;
}

void FoldPlan::readDirectly(const FoldKernels& ofSource, int sourceSize) {
  if ((alongRows ? folded : kept).steps[1] != sourceSize) return;
  kernels = ofSource;
  size = sourceSize;
  direct = true;
}

void FoldPlan::chooseLengths() {
  const int64_t widest = kFoldTileBytes / kernels.partialBytes;
  const int64_t capacity = (direct ? kFoldDirectTileBytes : kFoldTileBytes) / size;
  if (alongRows) {
    foldedLength = std::min({folded.extent, capacity, kFoldChainTerms * kernels.chains});
    // A row that takes several tiles is finished before the next begins, so that memory is read in order.
    keptLength = foldedLength < folded.extent ? 1 : std::min({kept.extent, widest, capacity / foldedLength});
    tilesPerLeaf = kFoldLeafTerms;
  } else {
    keptLength = std::min(kept.extent, widest);
    foldedLength = std::min({folded.extent, kFoldLeafTerms, direct ? kFoldLeafTerms : capacity / keptLength});
    tilesPerLeaf = kFoldLeafTerms / foldedLength;
  }
  groups.insert(0, inPieces(kept, keptLength));
  tiles.insert(0, inPieces(folded, foldedLength));

  const int64_t wanted = divideUp(kFoldParts, groups.count());
  tilesPerPiece =
      std::max(divideUp(tiles.count(), wanted), divideUp(kFoldPieceBytes, keptLength * foldedLength * size));
  pieces = divideUp(tiles.count(), tilesPerPiece);
}

}  // namespace foothill::backends::cpu
