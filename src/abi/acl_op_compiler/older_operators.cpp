#include "abi/acl_op_compiler/older_operators.h"

#include <acl/acl_rt.h>
#include <aclnnop/aclnn_add.h>
#include <aclnnop/aclnn_apply_adam.h>
#include <aclnnop/aclnn_constant_pad_nd.h>
#include <aclnnop/aclnn_convolution.h>
#include <aclnnop/aclnn_convolution_backward.h>
#include <aclnnop/aclnn_copy.h>
#include <aclnnop/aclnn_eq_tensor.h>
#include <aclnnop/aclnn_ge_tensor.h>
#include <aclnnop/aclnn_gt_tensor.h>
#include <aclnnop/aclnn_le_tensor.h>
#include <aclnnop/aclnn_lt_tensor.h>
#include <aclnnop/aclnn_matmul.h>
#include <aclnnop/aclnn_max_dim.h>
#include <aclnnop/aclnn_min_dim.h>
#include <aclnnop/aclnn_mish.h>
#include <aclnnop/aclnn_mish_backward.h>
#include <aclnnop/aclnn_ne_tensor.h>
#include <aclnnop/aclnn_one_hot.h>
#include <aclnnop/aclnn_reduce_sum.h>
#include <aclnnop/aclnn_scaled_masked_softmax.h>
#include <aclnnop/aclnn_scaled_masked_softmax_backward.h>
#include <aclnnop/aclnn_swish.h>
#include <aclnnop/aclnn_swish_backward.h>

#include <algorithm>
#include <numeric>

#define BOTH_PHASES(name) name##GetWorkspaceSize, name

namespace foothill::abi {
namespace {

constexpr int8_t kKeepDtype = 0;

void requireThat(bool holds, const char* what) {
  if (!holds) fail(ACL_ERROR_API_NOT_SUPPORT, "it needs {}", what);
}

void requireUnset(const OlderCall& call, const char* name) {
  if (call.attribute<int64_t>(name, 0) != 0) fail(ACL_ERROR_API_NOT_SUPPORT, "the attribute {} must be 0", name);
}

// Broadcasts `source` to `shape`, and lays that in the output.
void copyOut(OlderCall& call, const OlderTensor& source, const Integers& shape) {
  call.run(BOTH_PHASES(aclnnInplaceCopy), call.tensor(call.outputs[0].reshaped(shape)), call.tensor(source));
}

void copyOut(OlderCall& call, const OlderTensor& source) { copyOut(call, source, source.dims); }

// A change of format, which is only a label.
void identity(OlderCall& call) {
  const OlderTensor& from = call.inputs[0];
  const OlderTensor to = call.outputs[0].reshaped(from.dims);
  if (from.dtype != to.dtype) return copyOut(call, from);
  OlderCall::requireSuccess(aclrtMemcpyAsync(to.data, to.bytes(), from.data, from.bytes(),
                                             from.onHost ? ACL_MEMCPY_HOST_TO_DEVICE : ACL_MEMCPY_DEVICE_TO_DEVICE,
                                             call.stream));
}

void fill(OlderCall& call) { copyOut(call, call.inputs[1].reshaped({}), call.integersIn(0)); }

void broadcast(OlderCall& call) { copyOut(call, call.inputs[0], call.integersIn(1)); }

void transpose(OlderCall& call) { copyOut(call, call.inputs[0].permuted(call.integersIn(1))); }

void transposeAndReshape(OlderCall& call) {
  const auto shape = call.attribute<Integers>("shape");
  const bool reshapesLast = call.attribute<int64_t>("transpose_first") != 0;
  if (reshapesLast) call.outputs[0].reshaped(shape);
  copyOut(call,
          (reshapesLast ? call.inputs[0] : call.inputs[0].reshaped(shape)).permuted(call.attribute<Integers>("perm")));
}

void slice(OlderCall& call) {
  OlderTensor view = call.inputs[0];
  const Integers firsts = call.integersIn(1);
  const Integers counts = call.integersIn(2);
  requireThat(firsts.size() == view.dims.size() && counts.size() == firsts.size(),
              "an offset and a size for each axis");
  for (size_t axis = 0; axis < firsts.size(); ++axis) {
    const bool toTheEnd = counts[axis] == -1 && firsts[axis] >= 0;
    view = view.sliced(axis, firsts[axis], toTheEnd ? view.dims[axis] - firsts[axis] : counts[axis], 1);
  }
  copyOut(call, view);
}

// As a slice in Python. A mask's bit leaves that axis's bound out, or makes `begin` an index.
void stridedSlice(OlderCall& call) {
  requireUnset(call, "ellipsis_mask");
  requireUnset(call, "new_axis_mask");
  OlderTensor view = call.inputs[0];
  const Integers begins = call.integersIn(1);
  const Integers ends = call.integersIn(2);
  const Integers steps = call.integersIn(3);
  requireThat(begins.size() <= std::min<size_t>(view.dims.size(), 64) && ends.size() == begins.size() &&
                  steps.size() == begins.size(),
              "as many begins, ends and strides, and no more than it has axes");
  for (size_t axis = 0; axis < begins.size(); ++axis) {
    const auto isSet = [&](const char* mask) { return (call.attribute<int64_t>(mask, 0) >> axis & 1) != 0; };
    const int64_t extent = view.dims[axis];
    const int64_t step = steps[axis];
    requireThat(step != 0, "strides other than 0");
    const auto fromStart = [&](int64_t index) { return index < 0 ? index + extent : index; };
    const int64_t low = step > 0 ? 0 : -1;
    const int64_t high = extent + low;
    const int64_t first =
        isSet("begin_mask") ? (step > 0 ? low : high) : std::clamp(fromStart(begins[axis]), low, high);
    const int64_t end = isSet("end_mask") ? (step > 0 ? high : low) : std::clamp(fromStart(ends[axis]), low, high);
    const int64_t count = (step > 0 ? end > first : end < first) ? (end - first + (step > 0 ? -1 : 1)) / step + 1 : 0;
    view = isSet("shrink_axis_mask") ? view.sliced(axis, fromStart(begins[axis]), 1, 1)
                                     : view.sliced(axis, first, count, step);
  }
  copyOut(call, view);
}

void asStrided(OlderCall& call) {
  OlderTensor view = call.inputs[0];
  view.dims = call.integersIn(1);
  view.strides = call.integersIn(2);
  const Integers offset = call.integersIn(3);
  requireThat(view.strides.size() == view.dims.size() && offset.size() == 1,
              "a stride for each extent, and one offset");
  view.offset = offset[0];
  copyOut(call, view);
}

void pad(OlderCall& call) {
  const Integers fromFirstAxis = call.integersIn(1);
  requireThat(fromFirstAxis.size() == 2 * call.inputs[0].dims.size(), "two paddings for each axis");
  Integers fromLastAxis;
  for (size_t end = fromFirstAxis.size(); end > 0; end -= 2) {
    fromLastAxis.insert(fromLastAxis.end(), {fromFirstAxis[end - 2], fromFirstAxis[end - 1]});
  }
  call.run(BOTH_PHASES(aclnnConstantPadNd), call.tensor(call.inputs[0]), call.array(fromLastAxis), call.scalar(0),
           call.tensor(call.outputs[0]));
}

void swish(OlderCall& call) {
  call.run(BOTH_PHASES(aclnnSwish), call.tensor(call.inputs[0]), call.scalar(call.attribute<float>("scale", 1)),
           call.tensor(call.outputs[0]));
}

void scaledMaskedSoftmax(OlderCall& call) {
  call.run(BOTH_PHASES(aclnnScaledMaskedSoftmax), call.tensor(call.inputs[0]), call.tensor(call.inputs[1]),
           call.attribute<float>("scale", 1), call.attribute<int64_t>("fixed_triu_mask", 0) != 0,
           call.tensor(call.outputs[0]));
}

void scaledMaskedSoftmaxGradient(OlderCall& call) {
  call.run(BOTH_PHASES(aclnnScaledMaskedSoftmaxBackward), call.tensor(call.inputs[0]), call.tensor(call.inputs[1]),
           call.tensor(call.inputs[2]), call.attribute<float>("scale", 1),
           call.attribute<int64_t>("fixed_triu_mask", 0) != 0, call.tensor(call.outputs[0]));
}

void applyAdam(OlderCall& call) {
  requireThat(
      std::ranges::equal(call.outputs, std::span(call.inputs).first(3), {}, &OlderTensor::data, &OlderTensor::data),
      "its first three inputs as its outputs");
  const auto input = [&](size_t place) { return call.tensor(call.inputs[place]); };
  call.run(BOTH_PHASES(aclnnApplyAdam), input(0), input(1), input(2), input(3), input(4), input(5), input(6), input(7),
           input(8), input(9), call.attribute<int64_t>("use_locking", 0) != 0,
           call.attribute<int64_t>("use_nesterov", 0) != 0);
}

void mish(OlderCall& call) {
  call.run(BOTH_PHASES(aclnnMish), call.tensor(call.inputs[0]), call.tensor(call.outputs[0]));
}

// The third input is the result that the first two give.
void swishGradient(OlderCall& call) {
  call.run(BOTH_PHASES(aclnnSwishBackward), call.tensor(call.inputs[0]), call.tensor(call.inputs[1]),
           call.scalar(call.attribute<float>("scale", 1)), call.tensor(call.outputs[0]));
}

template <auto kPrepare, auto kLaunch>
void ofTwoTensors(OlderCall& call) {
  call.run(kPrepare, kLaunch, call.tensor(call.inputs[0]), call.tensor(call.inputs[1]), call.tensor(call.outputs[0]));
}

void oneHot(OlderCall& call) {
  const auto depth = call.attribute<int64_t>("depth");
  requireThat(depth >= 0 && depth <= INT32_MAX, "a depth that is not negative, and fits 32 bits");
  call.run(BOTH_PHASES(aclnnOneHot), call.tensor(call.inputs[0]), static_cast<int>(depth), call.tensor(call.inputs[1]),
           call.tensor(call.inputs[2]), call.attribute<int64_t>("axis", -1), call.tensor(call.outputs[0]));
}

void sumOverAxes(OlderCall& call) {
  const Integers axes = call.integersIn(1);
  requireThat(!axes.empty() || call.inputs[0].dims.empty(), "one axis or more");
  call.run(BOTH_PHASES(aclnnReduceSum), call.tensor(call.inputs[0]), call.array(axes),
           call.attribute<int64_t>("keep_dims", 0) != 0, call.outputs[0].dtype, call.tensor(call.outputs[0]));
}

template <auto kPrepare, auto kLaunch>
void extremeWithIndex(OlderCall& call) {
  call.run(kPrepare, kLaunch, call.tensor(call.inputs[0]), call.attribute<int64_t>("dimension"),
           call.attribute<int64_t>("keep_dims", 0) != 0, call.tensor(call.outputs[1]), call.tensor(call.outputs[0]));
}

void product(OlderCall& call) {
  requireUnset(call, "offset_x");
  const auto factor = [&](size_t input, const char* flag, const char* otherFlag) {
    const OlderTensor& given = call.inputs[input];
    requireThat(given.dims.size() >= 2, "factors of two axes or more");
    Integers order(given.dims.size());
    std::iota(order.begin(), order.end(), 0);
    if (call.attribute<int64_t>(flag, call.attribute<int64_t>(otherFlag, 0)) != 0)
      std::swap(order.back(), order[order.size() - 2]);
    return call.tensor(given.permuted(order));
  };
  const bool hasBias = call.inputs.size() > 2;
  requireThat(!hasBias || call.inputs[2].data != call.outputs[0].data, "a bias apart from its output");
  aclTensor* const out = call.tensor(call.outputs[0]);
  call.run(BOTH_PHASES(aclnnMatmul), factor(0, "transpose_x1", "adj_x1"), factor(1, "transpose_x2", "adj_x2"), out,
           kKeepDtype);
  if (hasBias) call.run(BOTH_PHASES(aclnnInplaceAdd), out, call.tensor(call.inputs[2]), call.scalar(1));
}

// The older attributes count the batch and the channels among the axes, and pad each side by itself.
struct OlderWindow {
  explicit OlderWindow(OlderCall& call) : groups(call.attribute<int64_t>("groups", 1)) {
    const size_t rank = call.outputs[0].dims.size();
    requireThat(
        (rank == 4 || rank == 5) && call.attribute<std::string>("data_format", "") == (rank == 4 ? "NCHW" : "NCDHW"),
        "the data_format NCHW or NCDHW");
    requireThat(groups > 0 && groups <= INT32_MAX, "a positive number of groups");
    requireUnset(call, "offset_x");
    const auto spatial = [&](const char* name) {
      const auto all = call.attribute<Integers>(name, Integers(rank, 1));
      requireThat(all.size() == rank && all[0] == 1 && all[1] == 1,
                  "strides and dilations for each axis, with 1 for the first two");
      return call.array({all.begin() + 2, all.end()});
    };
    const auto sides = call.attribute<Integers>("pads");
    requireThat(sides.size() == 2 * (rank - 2), "two pads for each axis of the window");
    Integers both;
    for (size_t side = 0; side < sides.size(); side += 2) {
      requireThat(sides[side] == sides[side + 1], "equal pads on both sides of an axis");
      both.push_back(sides[side]);
    }
    label = rank == 4 ? ACL_FORMAT_NCHW : ACL_FORMAT_NCDHW;
    stride = spatial("strides");
    dilation = spatial("dilations");
    padding = call.array(both);
    noPadding = call.array(Integers(rank - 2));
  }

  int64_t groups;
  aclFormat label;
  aclIntArray* stride;
  aclIntArray* dilation;
  aclIntArray* padding;
  aclIntArray* noPadding;
};

void convolution(OlderCall& call) {
  const OlderWindow window(call);
  call.run(BOTH_PHASES(aclnnConvolution), call.tensor(call.inputs[0], window.label),
           call.tensor(call.inputs[1], window.label), call.inputs.size() > 2 ? call.tensor(call.inputs[2]) : nullptr,
           window.stride, window.padding, window.dilation, false, window.noPadding, window.groups,
           call.tensor(call.outputs[0], window.label), kKeepDtype);
}

// The inputs are the image, the weight and the output's gradient, with only a shape in place of the one whose gradient
// is wanted. The result has that shape, and so can stand in for it.
template <size_t kWanted>
void convolutionGradient(OlderCall& call) {
  const OlderWindow window(call);
  const OlderTensor result = call.outputs[0].reshaped(call.integersIn(kWanted));
  const auto operand = [&](size_t input) {
    return call.tensor(input == kWanted ? result : call.inputs[input], window.label);
  };
  const bool wanted[] = {kWanted == 0, kWanted == 1, false};
  call.run(BOTH_PHASES(aclnnConvolutionBackward), operand(2), operand(0), operand(1), nullptr, window.stride,
           window.padding, window.dilation, false, window.noPadding, static_cast<int>(window.groups),
           call.flags(wanted), kKeepDtype, wanted[0] ? operand(0) : nullptr, wanted[1] ? operand(1) : nullptr, nullptr);
}

constexpr std::string_view kOfWindows = " strides pads dilations groups data_format offset_x ";
constexpr OlderOperator kOlderOperators[] = {
    {"Identity", identity},
    {"Fill", fill, 2, 2},
    {"BroadcastTo", broadcast, 2, 2},
    {"Transpose", transpose, 2, 2},
    {"ConfusionTransposeD", transposeAndReshape, 1, 1, " perm shape transpose_first "},
    {"Slice", slice, 3, 3},
    {"StridedSlice", stridedSlice, 4, 4, " begin_mask end_mask ellipsis_mask new_axis_mask shrink_axis_mask "},
    {"AsStrided", asStrided, 4, 4},
    {"Pad", pad, 2, 2},
    {"Swish", swish, 1, 1, " scale "},
    {"Mish", mish},
    {"SwishGrad", swishGradient, 3, 3, " scale "},
    {"MishGrad", ofTwoTensors<BOTH_PHASES(aclnnMishBackward)>, 2, 2},
    {"ScaledMaskedSoftmax", scaledMaskedSoftmax, 2, 2, " scale fixed_triu_mask "},
    {"ScaledMaskedSoftmaxGrad", scaledMaskedSoftmaxGradient, 3, 3, " scale fixed_triu_mask "},
    {"ApplyAdamD", applyAdam, 10, 10, " use_locking use_nesterov ", 3},
    {"Equal", ofTwoTensors<BOTH_PHASES(aclnnEqTensor)>, 2, 2},
    {"NotEqual", ofTwoTensors<BOTH_PHASES(aclnnNeTensor)>, 2, 2},
    {"Less", ofTwoTensors<BOTH_PHASES(aclnnLtTensor)>, 2, 2},
    {"LessEqual", ofTwoTensors<BOTH_PHASES(aclnnLeTensor)>, 2, 2},
    {"Greater", ofTwoTensors<BOTH_PHASES(aclnnGtTensor)>, 2, 2},
    {"GreaterEqual", ofTwoTensors<BOTH_PHASES(aclnnGeTensor)>, 2, 2},
    {"OneHotD", oneHot, 3, 3, " axis depth "},
    {"ReduceSum", sumOverAxes, 2, 2, " keep_dims "},
    {"ArgMaxWithValue", extremeWithIndex<BOTH_PHASES(aclnnMaxDim)>, 1, 1, " dimension keep_dims ", 2},
    {"ArgMinWithValue", extremeWithIndex<BOTH_PHASES(aclnnMinDim)>, 1, 1, " dimension keep_dims ", 2},
    {"MatMul", product, 2, 3, " transpose_x1 transpose_x2 "},
    {"MatMulV2", product, 2, 3, " transpose_x1 transpose_x2 offset_x "},
    {"BatchMatMul", product, 2, 3, " adj_x1 adj_x2 "},
    {"Conv2D", convolution, 2, 3, kOfWindows},
    {"Conv3D", convolution, 2, 3, kOfWindows},
    {"Conv2DBackpropInput", convolutionGradient<0>, 3, 3, kOfWindows},
    {"Conv3DBackpropInput", convolutionGradient<0>, 3, 3, kOfWindows},
    {"Conv2DBackpropFilter", convolutionGradient<1>, 3, 3, kOfWindows},
    {"Conv3DBackpropFilter", convolutionGradient<1>, 3, 3, kOfWindows},
};

}  // namespace

const OlderOperator* findOlderOperator(std::string_view name) {
  const auto* found = std::ranges::find(kOlderOperators, name, &OlderOperator::name);
  return found != std::end(kOlderOperators) ? found : nullptr;
}

}  // namespace foothill::abi
