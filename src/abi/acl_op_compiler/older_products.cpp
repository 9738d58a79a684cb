// Products and convolutions by name.
#include <aclnnop/aclnn_add.h>
#include <aclnnop/aclnn_addmm.h>
#include <aclnnop/aclnn_convolution.h>
#include <aclnnop/aclnn_convolution_backward.h>
#include <aclnnop/aclnn_copy.h>
#include <aclnnop/aclnn_matmul.h>
#include <aclnnop/aclnn_mla_prolog.h>

#include <algorithm>
#include <numeric>

#include "abi/acl_op_compiler/older_operators.h"

namespace foothill::abi {
namespace {

constexpr int8_t kKeepDtype = 0;

void product(OlderCall& call) {
  call.requireUnset("offset_x");
  const auto factor = [&](size_t input, const char* flag, const char* otherFlag) {
    const OlderTensor& given = call.inputs[input];
    requireThat(given.dims.size() >= 2, "factors of two axes or more");
    Integers order(given.dims.size());
    std::iota(order.begin(), order.end(), 0);
    if (call.attribute<int64_t>(flag, call.attribute<int64_t>(otherFlag, 0)) != 0)
      std::swap(order.back(), order[order.size() - 2]);
    return call.tensor(given.permuted(order));
  };
  aclTensor* const left = factor(0, "transpose_x1", "adj_x1");
  aclTensor* const right = factor(1, "transpose_x2", "adj_x2");
  aclTensor* const bias = call.input(2);
  if (bias != nullptr && call.outputs[0].dims.size() == 2) {
    return call.run(BOTH_PHASES(aclnnAddmm), bias, left, right, call.scalar(1), call.scalar(1), call.output(),
                    kKeepDtype);
  }
  requireThat(bias == nullptr || call.inputs[2].data != call.outputs[0].data, "a bias apart from its output");
  call.run(BOTH_PHASES(aclnnMatmul), left, right, call.output(), kKeepDtype);
  if (bias != nullptr) call.run(BOTH_PHASES(aclnnInplaceAdd), call.output(), bias, call.scalar(1));
}

// The older attributes count the batch and the channels among the axes, and pad each side by itself.
struct OlderWindow {
  explicit OlderWindow(OlderCall& call) : groups(call.attribute<int64_t>("groups", 1)) {
    const size_t rank = call.outputs[0].dims.size();
    requireThat(
        (rank == 4 || rank == 5) && call.attribute<std::string>("data_format", "") == (rank == 4 ? "NCHW" : "NCDHW"),
        "the data_format NCHW or NCDHW");
    requireThat(groups > 0 && groups <= INT32_MAX, "a positive number of groups");
    call.requireUnset("offset_x");
    const auto spatial = [&](const char* name) {
      const auto all = call.attribute<Integers>(name, Integers(rank, 1));
      requireThat(all.size() == rank && all[0] == 1 && all[1] == 1,
                  "strides and dilations for each axis, with 1 for the first two");
      return Integers(all.begin() + 2, all.end());
    };
    const auto sides = call.attribute<Integers>("pads");
    requireThat(sides.size() == 2 * (rank - 2), "two pads for each axis of the window");
    for (size_t side = 0; side < sides.size(); side += 2) {
      requireThat(sides[side] == sides[side + 1], "equal pads on both sides of an axis");
      padding.push_back(sides[side]);
    }
    label = rank == 4 ? ACL_FORMAT_NCHW : ACL_FORMAT_NCDHW;
    stride = spatial("strides");
    dilation = spatial("dilations");
    noPadding.resize(rank - 2);
  }

  int64_t groups;
  aclFormat label;
  Integers stride;
  Integers dilation;
  Integers padding;
  Integers noPadding;
};

void convolution(OlderCall& call) {
  const OlderWindow window(call);
  call.run(BOTH_PHASES(aclnnConvolution), call.tensor(call.inputs[0], window.label),
           call.tensor(call.inputs[1], window.label), call.input(2), call.array(window.stride),
           call.array(window.padding), call.array(window.dilation), false, call.array(window.noPadding), window.groups,
           call.tensor(call.outputs[0], window.label), kKeepDtype);
}

// The first input is the result's shape. It includes the output_padding, which the wheel does not always repeat.
void transposedConvolution(OlderCall& call) {
  const OlderWindow window(call);
  const OlderTensor result = call.outputs[0].reshaped(call.integersIn(0));
  const size_t rank = window.stride.size() + 2;
  const Integers &features = call.inputs[1].dims, &weights = call.inputs[2].dims;
  const auto stated = call.attribute<Integers>("output_padding", Integers(rank));
  requireThat(result.dims.size() == rank && features.size() == rank && weights.size() == rank && stated.size() == rank,
              "as many axes in its input, its filter and its output_padding as in its output");
  Integers extra;
  for (size_t axis = 2; axis < rank; ++axis) {
    const int64_t stride = window.stride[axis - 2], dilation = window.dilation[axis - 2],
                  pad = window.padding[axis - 2];
    requireThat(std::ranges::all_of(std::array{stride, dilation, pad, features[axis], weights[axis], result.dims[axis]},
                                    [](int64_t number) { return number >= 0 && number < INT32_MAX; }),
                "strides, dilations, pads and extents that are not negative, and fit 32 bits");
    extra.push_back(result.dims[axis] + 2 * pad - (features[axis] - 1) * stride - (weights[axis] - 1) * dilation - 1);
    requireThat(stated[axis] == 0 || stated[axis] == extra.back(), "an output_padding that agrees with its output");
  }
  call.run(BOTH_PHASES(aclnnConvolution), call.tensor(call.inputs[1], window.label),
           call.tensor(call.inputs[2], window.label), call.input(3), call.array(window.stride),
           call.array(window.padding), call.array(window.dilation), true, call.array(extra), window.groups,
           call.tensor(result, window.label), kKeepDtype);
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
  call.run(BOTH_PHASES(aclnnConvolutionBackward), operand(2), operand(0), operand(1), nullptr,
           call.array(window.stride), call.array(window.padding), call.array(window.dilation), false,
           call.array(window.noPadding), static_cast<int>(window.groups), call.flags(wanted), kKeepDtype,
           wanted[0] ? operand(0) : nullptr, wanted[1] ? operand(1) : nullptr, nullptr);
}

// The caches are updated in place, and are outputs too.
void latentProlog(OlderCall& call) {
  auto mode = call.attribute<std::string>("cache_mode", "PA_BSND");
  const auto in = [&](size_t place) { return call.input(place); };
  call.run(BOTH_PHASES(aclnnMlaProlog), in(0), in(1), in(2), in(3), in(4), in(5), in(6), in(7), in(8), in(9), in(10),
           in(11), in(12), in(13), in(14), in(15), in(16), in(17), in(18),
           double{call.attribute<float>("rmsnorm_epsilon_cq", 1e-5F)},
           double{call.attribute<float>("rmsnorm_epsilon_ckv", 1e-5F)}, mode.data(), call.output(0), call.output(1));
  call.run(BOTH_PHASES(aclnnInplaceCopy), call.output(2), in(10));
  call.run(BOTH_PHASES(aclnnInplaceCopy), call.output(3), in(11));
}

constexpr std::string_view kOfWindows = " strides pads dilations groups data_format offset_x ";
constexpr std::string_view kOfTransposedWindows = " strides pads dilations groups data_format offset_x output_padding ";
constexpr OlderOperator kProducts[] = {
    {"MatMul", product, 2, 3, " transpose_x1 transpose_x2 "},
    {"MatMulV2", product, 2, 3, " transpose_x1 transpose_x2 offset_x "},
    {"BatchMatMul", product, 2, 3, " adj_x1 adj_x2 "},
    {"MlaProlog", latentProlog, 12, 19, " rmsnorm_epsilon_cq rmsnorm_epsilon_ckv cache_mode ", 4},
    {"Conv2D", convolution, 2, 3, kOfWindows},
    {"Conv3D", convolution, 2, 3, kOfWindows},
    {"Conv2DBackpropInput", convolutionGradient<0>, 3, 3, kOfWindows},
    {"Conv3DBackpropInput", convolutionGradient<0>, 3, 3, kOfWindows},
    {"Conv2DBackpropFilter", convolutionGradient<1>, 3, 3, kOfWindows},
    {"Conv3DBackpropFilter", convolutionGradient<1>, 3, 3, kOfWindows},
    {"Conv2DTranspose", transposedConvolution, 3, 4, kOfTransposedWindows},
    {"Conv3DTranspose", transposedConvolution, 3, 4, kOfTransposedWindows},
};

}  // namespace

std::span<const OlderOperator> olderProducts() { return kProducts; }

}  // namespace foothill::abi
