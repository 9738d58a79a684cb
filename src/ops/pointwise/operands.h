#pragma once

#include "ops/common/definition.h"

// The rules and loads that pointwise operators share. Each load holds `out` to the shape to which the inputs broadcast.
namespace foothill::ops {

inline constexpr DTypeSet kCoreArithmetic = kCoreReals - DTypeSet{DType::kBool};
inline constexpr DTypeSet kInexact = kFloats | kComplex;
inline constexpr DTypeSet kDouble{DType::kF64};
inline constexpr ChipDTypes kRealsButDoubleOnChips{.any = kCoreReals, .chips = kCoreReals - kDouble};
// What most activations and their gradients take.
inline constexpr ChipDTypes kActivated{.any = kFloats, .chips = kSingleOrHalf};

inline constexpr Rule kRealScalars = rule::dtypes("@scalars", kReals);
inline constexpr Rule kAnyOut = rule::dtypes("@outputs", kNumbers);
// For a result that is floating whatever the inputs are.
inline constexpr Rule kInexactOut = rule::dtypes("@outputs", kInexact);
inline constexpr Rule kCastableOut = rule::castable("@inputs @outputs");
// Where a scalar is an operand, and so has a say in the common type.
inline constexpr Rule kCastableWithScalar = rule::castable("@inputs @scalars @outputs");

// The outputs to which a result of one of these dtypes can be cast.
constexpr Rule outFor(const ChipDTypes& results) {
  const auto targets = [](DTypeSet sources) {
    if (sources.contains(DType::kBool)) return kNumbers;
    return sources.contains(DType::kI32) ? kInexact | kIntegers : kInexact;
  };
  return rule::dtypes("@outputs", {targets(results.any), targets(results.chips), targets(results.ascend910B),
                                   targets(results.ascend950)});
}
inline constexpr Rule kNoBoolOut = outFor({kIntegers});

inline constexpr Rules kActivation{kFunction, {rule::dtypes("@inputs", kActivated), kRealScalars, kInexactOut}};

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

// In its own dtype, but F16 and BF16 as F32 if `out` has another.
Value operand(Graph& g, Input self, Output out);
// In its own dtype.
Value testedOperand(Graph& g, Input self, Output out);
// For a floating result: BOOL and integers as F32, or as F64 if `out` is that wide.
Value floatingOperand(Graph& g, Input self, Output out);

// In their common dtype. At least one is a tensor.
OperandPair operands(Graph& g, Side a, Side b, Output out);
// The same with F16 and BF16 as F32, to which a scalar goes directly.
OperandPair wideOperands(Graph& g, Side a, Side b, Output out);
// The same with BOOL and integers as for floatingOperand.
OperandPair floatingOperands(Graph& g, Side a, Side b, Output out);

// `loaded`, or both in I64 if a scalar among the sides does not fit their integer dtype. For formulas in which wrapping
// the scalar is not the same as wrapping the result.
OperandPair unwrapped(OperandPair loaded, Side a, Side b);

}  // namespace foothill::ops
