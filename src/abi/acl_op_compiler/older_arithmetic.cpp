// Operators by name that aclnn operators compute element by element, or along axes.
#include <acl/acl_rt.h>
#include <aclnnop/aclnn_add.h>
#include <aclnnop/aclnn_amax.h>
#include <aclnnop/aclnn_amin.h>
#include <aclnnop/aclnn_apply_adam.h>
#include <aclnnop/aclnn_apply_adam_w.h>
#include <aclnnop/aclnn_cdist_backward.h>
#include <aclnnop/aclnn_clamp.h>
#include <aclnnop/aclnn_ctc_loss.h>
#include <aclnnop/aclnn_div.h>
#include <aclnnop/aclnn_eq_tensor.h>
#include <aclnnop/aclnn_ge_tensor.h>
#include <aclnnop/aclnn_gt_tensor.h>
#include <aclnnop/aclnn_layer_norm.h>
#include <aclnnop/aclnn_le_tensor.h>
#include <aclnnop/aclnn_logsoftmax.h>
#include <aclnnop/aclnn_logsoftmax_backward.h>
#include <aclnnop/aclnn_lt_tensor.h>
#include <aclnnop/aclnn_max_dim.h>
#include <aclnnop/aclnn_mean.h>
#include <aclnnop/aclnn_min_dim.h>
#include <aclnnop/aclnn_mul.h>
#include <aclnnop/aclnn_ne_tensor.h>
#include <aclnnop/aclnn_reduce_sum.h>
#include <aclnnop/aclnn_s_where.h>
#include <aclnnop/aclnn_scaled_masked_softmax.h>
#include <aclnnop/aclnn_scaled_masked_softmax_backward.h>
#include <aclnnop/aclnn_softmax.h>
#include <aclnnop/aclnn_softmax_backward.h>
#include <aclnnop/aclnn_sub.h>

#include <algorithm>

#include "abi/acl_op_compiler/older_operators.h"

namespace foothill::abi {
namespace {

void scaledMaskedSoftmax(OlderCall& call) {
  call.run(BOTH_PHASES(aclnnScaledMaskedSoftmax), call.input(0), call.input(1), call.attribute<float>("scale", 1),
           call.flag("fixed_triu_mask"), call.output());
}

void scaledMaskedSoftmaxGradient(OlderCall& call) {
  call.run(BOTH_PHASES(aclnnScaledMaskedSoftmaxBackward), call.input(0), call.input(1), call.input(2),
           call.attribute<float>("scale", 1), call.flag("fixed_triu_mask"), call.output());
}

void requireUpdateInPlace(const OlderCall& call) {
  requireThat(
      std::ranges::equal(call.outputs, std::span(call.inputs).first(3), {}, &OlderTensor::data, &OlderTensor::data),
      "its first three inputs as its outputs");
}

void applyAdam(OlderCall& call) {
  requireUpdateInPlace(call);
  call.run(BOTH_PHASES(aclnnApplyAdam), call.input(0), call.input(1), call.input(2), call.input(3), call.input(4),
           call.input(5), call.input(6), call.input(7), call.input(8), call.input(9), call.flag("use_locking"),
           call.flag("use_nesterov"));
}

void applyAdamW(OlderCall& call) {
  requireUpdateInPlace(call);
  call.run(BOTH_PHASES(aclnnApplyAdamW), call.input(0), call.input(1), call.input(2), call.input(3), call.input(4),
           call.input(5), call.input(6), call.input(7), call.input(8), call.input(9), call.input(10), call.input(11),
           call.flag("amsgrad"), call.flag("maximize"));
}

aclIntArray* reducedAxes(OlderCall& call) {
  const Integers axes = call.integersIn(1);
  requireThat(!axes.empty() || call.inputs[0].dims.empty(), "one axis or more");
  return call.array(axes);
}

template <auto kPrepare, auto kLaunch>
void totalOverAxes(OlderCall& call) {
  call.run(kPrepare, kLaunch, call.input(0), reducedAxes(call), call.flag("keep_dims"), call.outputs[0].dtype,
           call.output());
}

template <auto kPrepare, auto kLaunch>
void extremeOverAxes(OlderCall& call) {
  call.run(kPrepare, kLaunch, call.input(0), reducedAxes(call), call.flag("keep_dims"), call.output());
}

template <auto kPrepare, auto kLaunch>
void extremeWithIndex(OlderCall& call) {
  call.run(kPrepare, kLaunch, call.input(0), call.attribute<int64_t>("dimension"), call.flag("keep_dims"),
           call.output(1), call.output());
}

template <auto kPrepare, auto kLaunch>
void sumOrDifference(OlderCall& call) {
  int64_t one = 1;
  call.run(kPrepare, kLaunch, call.input(0), call.input(1), call.scalar(&one, ACL_INT64), call.output());
}

int64_t softmaxAxis(const OlderCall& call) {
  const auto axes = call.attribute<Integers>("axes", call.attribute<Integers>("axis", Integers{-1}));
  requireThat(axes.size() == 1, "one axis");
  return axes[0];
}

template <auto kPrepare, auto kLaunch>
void softmaxOf(OlderCall& call) {
  call.run(kPrepare, kLaunch, call.input(0), softmaxAxis(call), call.output());
}

void softmaxGradientOf(OlderCall& call) {
  call.run(BOTH_PHASES(aclnnSoftmaxBackward), call.input(1), call.input(0), softmaxAxis(call), call.output());
}

void logSoftmaxGradientOf(OlderCall& call) {
  call.run(BOTH_PHASES(aclnnLogSoftmaxBackward), call.input(0), call.input(1), softmaxAxis(call), call.output());
}

void normaliseLayers(OlderCall& call) {
  const Integers& shape = call.inputs[0].dims;
  const auto rank = static_cast<int64_t>(shape.size());
  const auto firstAxis = [&](const char* name) {
    const auto axis = call.attribute<int64_t>(name, 0);
    return axis < 0 ? axis + rank : axis;
  };
  const int64_t first = firstAxis("begin_norm_axis");
  requireThat(first >= 0 && first < rank && first == firstAxis("begin_params_axis"),
              "the same axis as begin_norm_axis and begin_params_axis");
  call.run(BOTH_PHASES(aclnnLayerNorm), call.input(0), call.array({shape.begin() + first, shape.end()}), call.input(1),
           call.input(2), call.attribute<float>("epsilon", 1e-5F), call.output(), call.output(1), call.output(2));
}

// Every input has been broadcast to [..., P, R, M].
void distanceGradient(OlderCall& call) {
  const size_t rank = call.inputs[0].dims.size();
  requireThat(
      rank >= 3 &&
          std::ranges::all_of(call.inputs, [&](const OlderTensor& input) { return input.dims == call.inputs[0].dims; }),
      "inputs of one shape, with three axes or more");
  const auto along = [&](size_t place, size_t fromEnd) {
    return call.tensor(call.inputs[place].without(rank - fromEnd));
  };
  call.run(BOTH_PHASES(aclnnCdistBackward), along(0, 1), along(1, 2), along(2, 3), along(3, 1),
           call.attribute<float>("p", 2), call.output());
}

// The wheel adds a multiple of the number of classes to the blank.
void ctcLoss(OlderCall& call) {
  const OlderTensor& scores = call.inputs[0];
  requireThat(scores.dims.size() == 3 && scores.stored > 0, "log_probs of three axes that are not empty");
  call.run(BOTH_PHASES(aclnnCtcLoss), call.input(0), call.input(1), call.array(call.integersIn(2)),
           call.array(call.integersIn(3)), call.attribute<int64_t>("blank", 0) % scores.dims[2],
           call.flag("zero_infinity"), call.output(), call.output(1));
}

void newFloatStatus(OlderCall& call) {
  const OlderTensor& status = call.outputs[0];
  OlderCall::requireSuccess(aclrtMemsetAsync(status.data, status.bytes(), 0, status.bytes(), call.stream));
}

// No overflow is recorded, so there is nothing to clear, and to report none would be wrong.
void clearFloatStatus(OlderCall& /*call*/) {}
void readFloatStatus(OlderCall& /*call*/) {
  fail(ACL_ERROR_API_NOT_SUPPORT, "Foothill keeps no flag for an overflow, which gives an infinity; look for that");
}

constexpr OlderOperator kArithmetic[] = {
    {"ScaledMaskedSoftmax", scaledMaskedSoftmax, 2, 2, " scale fixed_triu_mask "},
    {"ScaledMaskedSoftmaxGrad", scaledMaskedSoftmaxGradient, 3, 3, " scale fixed_triu_mask "},
    {"ApplyAdamD", applyAdam, 10, 10, " use_locking use_nesterov ", 3},
    {"Equal", ofInputs<BOTH_PHASES(aclnnEqTensor), 0, 1>, 2, 2},
    {"NotEqual", ofInputs<BOTH_PHASES(aclnnNeTensor), 0, 1>, 2, 2},
    {"Less", ofInputs<BOTH_PHASES(aclnnLtTensor), 0, 1>, 2, 2},
    {"LessEqual", ofInputs<BOTH_PHASES(aclnnLeTensor), 0, 1>, 2, 2},
    {"Greater", ofInputs<BOTH_PHASES(aclnnGtTensor), 0, 1>, 2, 2},
    {"GreaterEqual", ofInputs<BOTH_PHASES(aclnnGeTensor), 0, 1>, 2, 2},
    {"ReduceSum", totalOverAxes<BOTH_PHASES(aclnnReduceSum)>, 2, 2, " keep_dims "},
    {"ReduceMean", totalOverAxes<BOTH_PHASES(aclnnMean)>, 2, 2, " keep_dims "},
    {"ArgMaxWithValue", extremeWithIndex<BOTH_PHASES(aclnnMaxDim)>, 1, 1, " dimension keep_dims ", 2},
    {"ArgMinWithValue", extremeWithIndex<BOTH_PHASES(aclnnMinDim)>, 1, 1, " dimension keep_dims ", 2},
    {"Add", sumOrDifference<BOTH_PHASES(aclnnAdd)>, 2, 2},
    {"Sub", sumOrDifference<BOTH_PHASES(aclnnSub)>, 2, 2},
    {"Mul", ofInputs<BOTH_PHASES(aclnnMul), 0, 1>, 2, 2},
    {"RealDiv", ofInputs<BOTH_PHASES(aclnnDiv), 0, 1>, 2, 2},
    {"Select", ofInputs<BOTH_PHASES(aclnnSWhere), 0, 1, 2>, 3, 3},
    {"ClipByValue", ofInputs<BOTH_PHASES(aclnnClampTensor), 0, 1, 2>, 3, 3},
    {"ClipByValueV2", ofInputs<BOTH_PHASES(aclnnClampTensor), 0, 1, 2>, 3, 3},
    {"ReduceMax", extremeOverAxes<BOTH_PHASES(aclnnAmax)>, 2, 2, " keep_dims "},
    {"ReduceMin", extremeOverAxes<BOTH_PHASES(aclnnAmin)>, 2, 2, " keep_dims "},
    {"SoftmaxV2", softmaxOf<BOTH_PHASES(aclnnSoftmax)>, 1, 1, " axes "},
    {"SoftmaxGrad", softmaxGradientOf, 2, 2, " axes "},
    {"LogSoftmaxV2", softmaxOf<BOTH_PHASES(aclnnLogSoftmax)>, 1, 1, " axes "},
    {"LogSoftmaxGrad", logSoftmaxGradientOf, 2, 2, " axis "},
    {"LayerNormV3", normaliseLayers, 3, 3, " begin_norm_axis begin_params_axis epsilon ", 3},
    {"CTCLossV2", ctcLoss, 4, 4, " blank zero_infinity ", 2},
    {"CdistGrad", distanceGradient, 4, 4, " p "},
    {"ApplyAdamW", applyAdamW, 11, 12, " amsgrad maximize ", 3},
    {"NPUAllocFloatStatus", newFloatStatus, 0, 0},
    {"NPUClearFloatStatusV2", clearFloatStatus, 0, 0, "", 0},
    {"NPUClearFloatDebugStatus", clearFloatStatus, 0, 0, "", 0},
    {"NPUGetFloatStatusV2", readFloatStatus, 0, 0},
    {"NPUGetFloatDebugStatus", readFloatStatus, 0, 0},
};

}  // namespace

std::span<const OlderOperator> olderArithmetic() { return kArithmetic; }

}  // namespace foothill::abi
