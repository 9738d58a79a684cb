// Pooling, padding and resizing by name. The wheel asks for them once a convolution has given a blocked result.
#include <aclnnop/aclnn_adaptive_avg_pool2d.h>
#include <aclnnop/aclnn_adaptive_avg_pool2d_backward.h>
#include <aclnnop/aclnn_avgpool2d.h>
#include <aclnnop/aclnn_avgpool2d_backward.h>
#include <aclnnop/aclnn_copy.h>
#include <aclnnop/aclnn_group_norm.h>
#include <aclnnop/aclnn_max_pool2d_with_indices.h>
#include <aclnnop/aclnn_max_pool2d_with_indices_backward.h>
#include <aclnnop/aclnn_pad2d_backward.h>
#include <aclnnop/aclnn_reflection_pad2d.h>
#include <aclnnop/aclnn_replication_pad2d.h>
#include <aclnnop/aclnn_upsample_nearest_2d.h>
#include <aclnnop/aclnn_upsample_nearest_2d_backward.h>

#include <acl/acl_rt.h>

#include <algorithm>

#include "abi/acl_op_compiler/older_operators.h"

namespace foothill::abi {
namespace {

aclTensor* images(OlderCall& call, const OlderTensor& view) {
  requireThat(view.dims.size() == 4, "images of four axes");
  return call.tensor(view, ACL_FORMAT_NCHW);
}

// The height's and the width's of four numbers, from `first` on. The other two are 1.
Integers planar(const OlderCall& call, const char* name, ptrdiff_t first) {
  const auto all = call.attribute<Integers>(name, Integers(4, 1));
  requireThat(all.size() == 4 && all[0] == 1 && all[first == 1 ? 3 : 1] == 1,
              "four numbers for a window, with 1 for the batch and the channels");
  return {all.begin() + first, all.begin() + first + 2};
}

struct MaxPooling {
  MaxPooling(OlderCall& call, const char* dilationName)
      : size(planar(call, "ksize", 1)),
        stride(call.array(planar(call, "strides", 1))),
        padding(call.array(planar(call, "pads", 1))),
        dilation(call.array(planar(call, dilationName, 1))) {}

  // Returns the mask that aclnn's gradient needs.
  aclTensor* run(OlderCall& call, const OlderTensor& result) const {
    aclTensor* const pooled = images(call, result);
    const Integers& shape = result.dims;
    requireThat(
        std::ranges::all_of(size, [](int64_t extent) { return extent > 0 && extent < INT32_MAX; }) && result.stored > 0,
        "a window and a result that are not empty");
    const int64_t rowBytes = ((shape[2] * shape[3] + 15) / 16 + 1) * 32;
    aclTensor* const mask = images(call, call.scratch(ACL_INT8, {shape[0], shape[1], size[0] * size[1], rowBytes}));
    call.run(BOTH_PHASES(aclnnMaxPool2dWithMask), images(call, call.inputs[0]), call.array(size), stride, padding,
             dilation, call.flag("ceil_mode"), pooled, mask);
    return mask;
  }

  Integers size;
  aclIntArray* stride;
  aclIntArray* padding;
  aclIntArray* dilation;
};

// Only a chip's own gradient can read the second result. Here it is zeros, and the gradient finds the maxima again.
void maxPool(OlderCall& call) {
  MaxPooling(call, "dilation").run(call, call.outputs[0]);
  const OlderTensor& opaque = call.outputs[1];
  OlderCall::requireSuccess(aclrtMemsetAsync(opaque.data, opaque.bytes(), 0, opaque.bytes(), call.stream));
}

void maxPoolGradient(OlderCall& call) {
  const MaxPooling pooling(call, "dilations");
  aclTensor* const mask = pooling.run(call, call.scratch(call.inputs[1].dtype, call.inputs[1].dims));
  call.run(BOTH_PHASES(aclnnMaxPool2dWithMaskBackward), images(call, call.inputs[1]), images(call, call.inputs[0]),
           mask, call.array(pooling.size), pooling.stride, pooling.padding, pooling.dilation, call.flag("ceil_mode"),
           images(call, call.outputs[0]));
}

template <auto kPrepare, auto kLaunch, class... Tensors>
void meanPooling(OlderCall& call, Tensors... given) {
  call.requireUnset("global_pooling");
  const auto pads = call.attribute<Integers>("pads", Integers(4));
  requireThat(call.attribute<std::string>("padding_mode", "CALCULATED") == "CALCULATED" &&
                  call.attribute<std::string>("data_format", "NCHW") == "NCHW" && pads.size() == 4 &&
                  pads[0] == pads[1] && pads[2] == pads[3],
              "the padding_mode CALCULATED, the data_format NCHW, and equal pads on both sides of an axis");
  call.run(kPrepare, kLaunch, given..., call.array(planar(call, "ksize", 2)), call.array(planar(call, "strides", 2)),
           call.array({pads[0], pads[2]}), call.flag("ceil_mode"), call.attribute<int64_t>("exclusive", 1) == 0,
           call.attribute<int64_t>("divisor_override", 0), int8_t{0}, images(call, call.outputs[0]));
}

void meanPool(OlderCall& call) { meanPooling<BOTH_PHASES(aclnnAvgPool2d)>(call, images(call, call.inputs[0])); }

// Here and below, the result stands in for the images, of which only the shape counts.
void meanPoolGradient(OlderCall& call) {
  meanPooling<BOTH_PHASES(aclnnAvgPool2dBackward)>(call, images(call, call.inputs[1]),
                                                   images(call, call.outputs[0].reshaped(call.integersIn(0))));
}

void adaptivePool(OlderCall& call) {
  call.run(BOTH_PHASES(aclnnAdaptiveAvgPool2d), images(call, call.inputs[0]),
           call.array(call.attribute<Integers>("output_size")), images(call, call.outputs[0]));
}

void adaptivePoolGradient(OlderCall& call) {
  aclTensor* const result = images(call, call.outputs[0].reshaped(call.attribute<Integers>("orig_input_shape")));
  call.run(BOTH_PHASES(aclnnAdaptiveAvgPool2dBackward), images(call, call.inputs[0]), result, result);
}

// The paddings, from the last axis.
aclIntArray* borderOf(OlderCall& call) {
  const Integers pads = call.integersIn(1);
  requireThat(pads.size() == 8 && std::count(pads.begin(), pads.begin() + 4, 0) == 4,
              "paddings of the last two of four axes alone");
  return call.array({pads[6], pads[7], pads[4], pads[5]});
}

std::string paddingMode(const OlderCall& call, const char* usual) {
  requireThat(call.attribute<int64_t>("paddings_contiguous", 1) != 0, "paddings_contiguous");
  return call.attribute<std::string>("mode", usual);
}

void mirror(OlderCall& call) {
  requireThat(paddingMode(call, "") == "REFLECT", "the mode REFLECT");
  call.run(BOTH_PHASES(aclnnReflectionPad2d), images(call, call.inputs[0]), borderOf(call),
           images(call, call.outputs[0]));
}

void padWithValue(OlderCall& call) {
  const Integers pads = call.integersIn(1);
  OlderTensor kept = call.inputs[0], inside = call.outputs[0];
  requireThat(pads.size() == 2 * kept.dims.size() && inside.dims.size() == kept.dims.size() &&
                  std::ranges::all_of(pads, [](int64_t pad) { return pad >= INT32_MIN && pad <= INT32_MAX; }),
              "two paddings for each axis, which fit 32 bits");
  for (size_t axis = 0; axis < kept.dims.size(); ++axis) {
    const int64_t before = pads[2 * axis], after = pads[2 * axis + 1];
    const int64_t cut = std::max<int64_t>(-before, 0), count = kept.dims[axis] - cut + std::min<int64_t>(after, 0);
    requireThat(inside.dims[axis] - kept.dims[axis] == before + after, "an output that its paddings fill");
    kept = kept.sliced(axis, cut, count, 1);
    inside = inside.sliced(axis, before + cut, count, 1);
  }
  call.run(BOTH_PHASES(aclnnInplaceCopy), call.output(), call.tensor(call.inputs[2].reshaped({})));
  call.run(BOTH_PHASES(aclnnInplaceCopy), call.tensor(inside), call.tensor(kept));
}

void padByMode(OlderCall& call) {
  const std::string mode = paddingMode(call, "constant");
  if (mode == "constant") return padWithValue(call);
  requireThat(mode == "edge", "the mode constant or edge");
  call.run(BOTH_PHASES(aclnnReplicationPad2d), images(call, call.inputs[0]), borderOf(call),
           images(call, call.outputs[0]));
}

void borderGradient(OlderCall& call) {
  const std::string mode = paddingMode(call, "reflect");
  const bool reflects = mode == "reflect";
  requireThat(reflects || mode == "edge", "the mode reflect or edge");
  aclTensor* const result = images(call, call.outputs[0]);
  call.run(reflects ? aclnnReflectionPad2dBackwardGetWorkspaceSize : aclnnReplicationPad2dBackwardGetWorkspaceSize,
           reflects ? aclnnReflectionPad2dBackward : aclnnReplicationPad2dBackward, images(call, call.inputs[0]),
           result, borderOf(call), result);
}

aclIntArray* nearestSize(OlderCall& call) {
  call.requireUnset("align_corners");
  call.requireUnset("half_pixel_centers");
  const Integers size = call.integersIn(1);
  const Integers& shape = call.outputs[0].dims;
  requireThat(shape.size() == 4 && size == Integers{shape[2], shape[3]}, "its output's height and width as its size");
  return call.array(size);
}

void resizeNearest(OlderCall& call) {
  call.run(BOTH_PHASES(aclnnUpsampleNearest2d), images(call, call.inputs[0]), nearestSize(call),
           images(call, call.outputs[0]));
}

void resizeNearestGradient(OlderCall& call) {
  nearestSize(call);
  aclTensor* const grad = images(call, call.inputs[0]);
  call.run(BOTH_PHASES(aclnnUpsampleNearest2dBackward), grad,
           call.array({call.inputs[0].dims[2], call.inputs[0].dims[3]}), call.array(call.outputs[0].dims), 0.0, 0.0,
           images(call, call.outputs[0]));
}

void normaliseGroups(OlderCall& call) {
  const OlderTensor& x = call.inputs[0];
  requireThat(x.dims.size() >= 2 && x.stored > 0 && call.attribute<int64_t>("activate_swish", 1) == 0,
              "an input with a batch and channels, and no activate_swish");
  call.run(BOTH_PHASES(aclnnGroupNorm), call.input(0), call.input(1), call.input(2), x.dims[0], x.dims[1],
           x.stored / x.dims[0] / x.dims[1], call.attribute<int64_t>("num_groups"), call.attribute<float>("eps", 1e-5F),
           call.output(), call.output(1), call.output(2));
}

constexpr std::string_view kOfMeans =
    " ksize strides padding_mode pads data_format global_pooling ceil_mode exclusive divisor_override ";
constexpr OlderOperator kImages[] = {
    {"MaxPoolWithArgmaxV1", maxPool, 1, 1, " ksize strides pads dilation ceil_mode ", 2},
    {"MaxPoolGradWithArgmaxV1", maxPoolGradient, 3, 3, " ksize strides pads dilations ceil_mode "},
    {"AvgPoolV2", meanPool, 1, 1, kOfMeans},
    {"AvgPoolV2Grad", meanPoolGradient, 2, 2, kOfMeans},
    {"AdaptiveAvgPool2d", adaptivePool, 1, 1, " output_size "},
    {"AdaptiveAvgPool2dGrad", adaptivePoolGradient, 1, 1, " orig_input_shape "},
    {"MirrorPad", mirror, 2, 2, " mode "},
    {"PadV3", padByMode, 3, 3, " mode paddings_contiguous "},
    {"PadV3Grad", borderGradient, 2, 2, " mode paddings_contiguous "},
    {"ResizeNearestNeighborV2", resizeNearest, 2, 2, " align_corners half_pixel_centers "},
    {"ResizeNearestNeighborV2Grad", resizeNearestGradient, 2, 2, " align_corners half_pixel_centers "},
    {"GroupNormSwish", normaliseGroups, 3, 3, " num_groups eps activate_swish ", 3},
};

}  // namespace

std::span<const OlderOperator> olderImages() { return kImages; }

}  // namespace foothill::abi
