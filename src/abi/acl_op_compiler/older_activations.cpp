// Activations by name, and their gradients.
#include <aclnnop/aclnn_gelu.h>
#include <aclnnop/aclnn_gelu_backward.h>
#include <aclnnop/aclnn_leaky_relu.h>
#include <aclnnop/aclnn_leaky_relu_backward.h>
#include <aclnnop/aclnn_mish.h>
#include <aclnnop/aclnn_mish_backward.h>
#include <aclnnop/aclnn_relu.h>
#include <aclnnop/aclnn_sigmoid.h>
#include <aclnnop/aclnn_sigmoid_backward.h>
#include <aclnnop/aclnn_silu_backward.h>
#include <aclnnop/aclnn_swish.h>
#include <aclnnop/aclnn_swish_backward.h>
#include <aclnnop/aclnn_tanh.h>
#include <aclnnop/aclnn_tanh_backward.h>
#include <aclnnop/aclnn_threshold_backward.h>

#include "abi/acl_op_compiler/older_operators.h"

namespace foothill::abi {
namespace {

void swish(OlderCall& call) {
  call.run(BOTH_PHASES(aclnnSwish), call.input(0), call.scalar(call.attribute<float>("scale", 1)), call.output());
}

void swishGradient(OlderCall& call) {
  call.run(BOTH_PHASES(aclnnSwishBackward), call.input(0), call.input(1),
           call.scalar(call.attribute<float>("scale", 1)), call.output());
}

void reluGradient(OlderCall& call) {
  call.run(BOTH_PHASES(aclnnThresholdBackward), call.input(0), call.input(1), call.scalar(0), call.output());
}

void leakyRelu(OlderCall& call) {
  call.run(BOTH_PHASES(aclnnLeakyRelu), call.input(0), call.scalar(call.attribute<float>("negative_slope", 0)),
           call.output());
}

void leakyReluGradient(OlderCall& call) {
  call.run(BOTH_PHASES(aclnnLeakyReluBackward), call.input(0), call.input(1),
           call.scalar(call.attribute<float>("negative_slope", 0)), false, call.output());
}

// A gradient's third input is a result that follows from its second.
constexpr OlderOperator kActivations[] = {
    {"Swish", swish, 1, 1, " scale "},
    {"SwishGrad", swishGradient, 3, 3, " scale "},
    {"SiluGrad", ofInputs<BOTH_PHASES(aclnnSiluBackward), 0, 1>, 2, 2},
    {"Mish", ofInputs<BOTH_PHASES(aclnnMish), 0>},
    {"MishGrad", ofInputs<BOTH_PHASES(aclnnMishBackward), 0, 1>, 2, 2},
    {"Gelu", ofInputs<BOTH_PHASES(aclnnGelu), 0>},
    {"GeluGrad", ofInputs<BOTH_PHASES(aclnnGeluBackward), 0, 1>, 3, 3},
    {"Relu", ofInputs<BOTH_PHASES(aclnnRelu), 0>},
    {"ReluGrad", reluGradient, 2, 2},
    {"LeakyRelu", leakyRelu, 1, 1, " negative_slope "},
    {"LeakyReluGrad", leakyReluGradient, 2, 2, " negative_slope "},
    {"Sigmoid", ofInputs<BOTH_PHASES(aclnnSigmoid), 0>},
    {"SigmoidGrad", ofInputs<BOTH_PHASES(aclnnSigmoidBackward), 1, 0>, 2, 2},
    {"Tanh", ofInputs<BOTH_PHASES(aclnnTanh), 0>},
    {"TanhGrad", ofInputs<BOTH_PHASES(aclnnTanhBackward), 1, 0>, 2, 2},
};

}  // namespace

std::span<const OlderOperator> olderActivations() { return kActivations; }

}  // namespace foothill::abi
