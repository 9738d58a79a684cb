#pragma once

#include "backends/cpu/nodes/traits.h"
#include "kernels/cpu/reduce/fold.h"

namespace foothill::backends::cpu {

// How a Reduce or Moments is cut up. A tile spans a piece of one kept axis and a piece of one reduced axis. A group is
// the tiles that share their results. They are combined in order into leaves, the leaves in pairs into pieces, and the
// few pieces in order into the results. None of this depends on the number of threads.
//
// Operand 0 of the nests is the first output, and the others are the program's sources.
struct FoldPlan {
  // `ofSource`, if given, do the work of the job's program too, on its only source.
  FoldPlan(const Job& job, const FoldKernels& kernels, Axes axes, const FoldKernels& ofSource = {});

  // The partial results of all pieces.
  int64_t scratchBytes() const { return pieces > 1 ? groups.count() * pieces * keptLength * kernels.partialBytes : 0; }

  FoldKernels kernels;
  int size;     // of a term
  Nest groups;  // level 0 steps along `kept`
  Nest tiles;   // level 0 steps along `folded`
  Axis kept;
  Axis folded;
  bool alongRows = false;  // whether a tile's rows run along `folded`, and not along `kept`
  bool direct = false;     // whether tiles are read where they lie
  int64_t keptLength = 1;
  int64_t foldedLength = 1;
  int64_t tilesPerLeaf = 1;
  int64_t tilesPerPiece = 1;
  int64_t pieces = 1;
  int64_t costBytes = 0;

 private:
  void chooseAxes(const Job& job, Axes axes);
  void readDirectly(const FoldKernels& ofSource, int sourceSize);
  void chooseLengths();
};

}  // namespace foothill::backends::cpu
