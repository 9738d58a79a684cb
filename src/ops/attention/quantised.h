#pragma once

#include "math/attention.h"
#include "ops/attention/inference_call.h"

// The integers of attention for inference. Only the operands and the result are quantised, and never the weights.
namespace foothill::ops {

// Keys or values, with codes of four bits as I8, and 8-bit floats as BF16.
Value loadCacheCodes(Graph& g, Input x);

// Sets the scales of integer keys and values, and applies those of an integer query. The terms have their sequences,
// their table and the query's rotary part. Refuses scales that are missing or have nothing to scale.
void applyScales(Graph& g, const InferenceCall& call, AttentionTerms& terms);

// The dtype in which attention must give its result, and what is then stored.
DType resultBeforeQuantising(const InferenceCall& call);
Value quantisedResult(const InferenceCall& call, Value result);

}  // namespace foothill::ops
