#include <cmath>

#include "ops/common/definition.h"
#include "ops/quant/gated_calls.h"

namespace foothill::ops {

extern const Rules aclnnDequantSwigluQuantV2Rules;
void aclnnDequantSwigluQuantV2(Graph& g, const RequantisedSwiglu& call);

extern constexpr Rules aclnnDequantSwigluQuantV2OfVllmRules{
    kFunction, {rule::like(aclnnDequantSwigluQuantV2Rules), rule::range("swigluMode", 0, 1)}};
void aclnnDequantSwigluQuantV2OfVllm(Graph& g, const RequantisedSwiglu& call) {
  RequantisedSwiglu asTheVendors = call;
  if (call.swigluMode == 1) asTheVendors.swigluMode = 2;
  if (call.clampLimit == 0) asTheVendors.clampLimit = HUGE_VAL;
  aclnnDequantSwigluQuantV2(g, asTheVendors);
}

}  // namespace foothill::ops
