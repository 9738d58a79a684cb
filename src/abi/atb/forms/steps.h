#pragma once

#include "abi/atb/form.h"

// What several operations do to their tensors.
namespace foothill::abi::forms {

// Whether it has rank 4 and the label FRACTAL_NZ, and so is [count, pieces, rows, piece].
bool liesInPieces(ops::Input x);
// Weights of rank 4 lie so under any label. These give them as [count, rows, columns], and others as they are.
Shape matricesShapeOf(ops::Input x);
Value loadMatrices(Graph& g, ops::Input x);

// As rank 1.
Value loadVector(Graph& g, ops::Input x, int64_t count);
// x / rms(x) * gamma + beta along the last axis, in F32. `beta` may be absent.
Value normalised(Value x, ops::Input gamma, ops::OptionalInput beta, double epsilon);
// I8 codes of x / scale + offset, for one number each. `offset` may be absent.
Value quantisedPerTensor(Value x, ops::Input scale, ops::OptionalInput offset);

struct RowCodes {
  Value codes;
  Value scales;  // with an extent of 1 on the last axis
};
// I8, with each row's peak at 127.
RowCodes quantisedPerRow(Value x);

void requireRotaryParts(const char* name, int64_t parts);

}  // namespace foothill::abi::forms
