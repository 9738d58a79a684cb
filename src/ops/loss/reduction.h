#pragma once

#include "ops/common/definition.h"

namespace foothill::ops {

// What becomes of the losses of single elements. The numbers are those of the parameter `reduction`.
enum class LossReduction { kNone, kMean, kSum, kBatchMean };

LossReduction lossReduction(int64_t reduction, LossReduction last = LossReduction::kSum);

// Of rank 0.
Value totalOf(Value x);

// These take any shape of one element.
void requireOneElement(Input operand);
Value loadNumber(Graph& g, Input operand);

// Stores the losses, their sum, or their sum over `divisor`.
void storeLoss(Value losses, LossReduction reduction, const Term& divisor, Output out);

}  // namespace foothill::ops
