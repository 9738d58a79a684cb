#pragma once

#include <array>

#include "ir/graph.h"

// LSTM and GRU, with PyTorch's weights and order of gates. Values are F32 unless a comment says otherwise.
namespace foothill {

// A cell's results, for one step or with a first axis for all steps.
struct CellResults {
  Value h;
  Value c;                     // absent for a GRU
  std::array<Value, 4> gates;  // i, f, g and o, or r, z, n and the hidden state's term of n
  Value tanhOfC;
};

// One of several equal parts of the last axis.
Value partOf(Value x, int part, int parts);

// `sums` has the four gates before their activations, side by side.
CellResults lstmCell(Value sums, Value c);

struct CellGradients {
  Value sums;
  Value c;
};
// From the gradients of the cell's results. It reads their gates and tanhOfC.
CellGradients lstmCellGradients(const CellResults& results, Value cBefore, Value gradH, Value gradC);

// One direction of one layer, with G gates and H hidden units. It is a GRU if it has no c.
struct RecurrentLayer {
  Value inputWeight;   // [G * H, I]
  Value hiddenWeight;  // [G * H, H]
  Value inputBias;     // [G * H], and may be absent
  Value hiddenBias;    // [G * H], and may be absent
  Value h;             // [B, H], before the first step
  Value c;
  Value active;  // BOOL [T, B], and may be absent. A row keeps its state through the other steps.
  bool reversed = false;

  // Of states [T, B, H], the one that the last step leaves.
  Value last(Value states) const;
  // [T, B, ...] with 0 where a row is not active.
  Value masked(Value steps) const;
};

// x is [T, B, I], with T above 0.
CellResults runLayer(Value x, const RecurrentLayer& layer);

struct LayerGradients {
  Value x;
  Value inputWeight;
  Value hiddenWeight;
  Value inputBias;
  Value hiddenBias;
  Value h;
  Value c;
};
// From the gradients of every step's h, and of the last h and c.
LayerGradients layerGradients(Value x, const RecurrentLayer& layer, const CellResults& steps, Value gradSteps,
                              Value gradH, Value gradC);

}  // namespace foothill
