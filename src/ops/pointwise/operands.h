#pragma once

#include "ops/common/definition.h"

// The checks and loads that begin a pointwise operator. Each holds `out` to the shape to which the inputs broadcast.
namespace foothill::ops {

// An operator's input dtypes: all that it is defined for, or under a chip profile those that the chip has.
using Takes = PerChip<DTypeSet>;
constexpr Takes takes(DTypeSet any, DTypeSet onChips) { return {any, onChips, onChips}; }
constexpr Takes takes(DTypeSet everywhere) { return takes(everywhere, everywhere); }

inline constexpr DTypeSet kCoreArithmetic = kCoreReals - DTypeSet{DType::kBool};
// What most activations and their gradients take.
inline constexpr Takes kActivated = takes(kFloats, kSingleOrHalf);

// A tensor or a scalar.
struct Side {
  Side(Input tensor) : tensor(&tensor) {}        // NOLINT(google-explicit-constructor)
  Side(ScalarInput scalar) : scalar(&scalar) {}  // NOLINT(google-explicit-constructor)

  const Operand* tensor = nullptr;
  const NamedScalar* scalar = nullptr;
};

struct OperandPair {
  Value a;
  Value b;
};

// In its own dtype, which must be castable to `out`.
Value operand(Graph& g, const Takes& dtypes, Input self, Output out);
// In its own dtype, for a result that goes to any `out`.
Value testedOperand(Graph& g, const Takes& dtypes, Input self, Output out);
// For a floating result: BOOL and integers as F32, or as F64 if `out` is that wide.
Value floatingOperand(Graph& g, const Takes& dtypes, Input self, Output out);

// In their common dtype, which must be castable to `out`. At least one is a tensor.
OperandPair operands(Graph& g, const Takes& dtypes, Side a, Side b, Output out);
// The same with F16 and BF16 as F32, to which a scalar goes directly.
OperandPair wideOperands(Graph& g, const Takes& dtypes, Side a, Side b, Output out);
// The same with BOOL and integers as for floatingOperand.
OperandPair floatingOperands(Graph& g, const Takes& dtypes, Side a, Side b, Output out);

// `loaded`, or both in I64 if a scalar among the sides does not fit their integer dtype. For formulas in which wrapping
// the scalar is not the same as wrapping the result.
OperandPair unwrapped(OperandPair loaded, Side a, Side b);

// Refuses a complex one.
double realNumber(ScalarInput scalar);

}  // namespace foothill::ops
