#pragma once

#include <array>

#include "math/attention.h"

// The definitions of attention's nodes over primitives. They hold all the scores of a sequence at once.
namespace foothill {

// out, max and sum.
std::array<Value, 3> attentionByFormula(const AttentionTerms& terms, DType result);

// The inputs of SequenceAttentionGrad that have a row for each query.
struct ResultRows {
  Value dy;
  Value max;
  Value sum;
  Value dot;
};
// The gradients of the queries, the keys, the values and the bias.
std::array<Value, 4> attentionGradientsByFormula(const AttentionTerms& terms, const ResultRows& rows, DType result,
                                                 const BiasGradient& ofBias);

// exp(score - max), where a max of -inf counts as 0.
Value powersBelow(Value scores, Value max);
// powers / total, where a total of 0 counts as 1.
Value sharesOf(Value powers, Value total);

}  // namespace foothill
