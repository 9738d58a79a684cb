#pragma once

#include "ops/common/definition.h"

namespace foothill::ops {

// What becomes of the losses of single elements. The numbers are those of the parameter `reduction`.
enum class LossReduction : int64_t { kNone, kMean, kSum, kBatchMean };

inline constexpr Rule kNoneMeanOrSum = rule::range("reduction", 0, 2);

// Of rank 0.
Value totalOf(Value x);

// From any shape of one element.
Value loadNumber(Graph& g, Input operand);

// Stores the losses, their sum, or their sum over `divisor`.
void storeLoss(Value losses, LossReduction reduction, const Term& divisor, Output out);

}  // namespace foothill::ops
