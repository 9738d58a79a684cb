#include "math/axis.h"
#include "math/convolution.h"
#include "ops/common/deformation.h"
#include "ops/common/elements.h"
#include "ops/common/images.h"
#include "ops/vision/calls.h"

namespace foothill::ops {
namespace {

// From a number for each of N, C, H and W.
Shape alongImage(IntArray numbers) {
  if (numbers[0] != 1 || numbers[1] != 1) refuse("{} is {}, but must begin with 1, 1", numbers.name(), numbers.dims());
  return Shape{numbers[2], numbers[3]};
}

// `features` is the convolution's output, or the gradient of that.
Deformation deformationOf(Graph& g, const auto& call, Input features, OptionalInput patches) {
  const Image image(call.x, 2);
  const int64_t batch = call.x.shape()[0], channels = call.x.shape()[1], filters = call.weight.shape()[0];
  if (channels % call.groups != 0 || filters % call.groups != 0 || channels % call.deformableGroups != 0) {
    refuse("groups is {} and deformableGroups {}, but both must divide {} channels, and the first {} filters",
           call.groups, call.deformableGroups, channels, filters);
  }
  const Window window = windowOver(call.x.name(), image.extents(),
                                   {Shape(call.kernelSize.dims()), alongImage(call.stride), alongImage(call.dilation),
                                    Shape{call.padding[0], call.padding[2]}, Shape{call.padding[1], call.padding[3]}});
  require::shapeIs(call.weight, window.shape(Shape{filters, channels / call.groups}, &Slide::size));
  require::shapeIs(features, window.shape(Shape{batch, filters}, &Slide::count));
  const int64_t points = extentProduct("kernelSize", window[0].size * window[1].size, call.deformableGroups);
  require::shapeIs(call.offset, window.shape(Shape{batch, extentProduct("kernelSize", points, call.modulated ? 3 : 2)},
                                             &Slide::count));
  if (g.chip() != Chip::kAny) {
    require::within("the product of kernelSize", window[0].size * window[1].size, 1, 2048);
    require::within("the size of a filter", call.weight.count() / filters, 1, 65535);
  }
  const Deformation deformation(g.loadWide(call.offset), window, call.deformableGroups);
  if (patches) require::shapeIs(patches, deformation.windowOverPatches().shape(Shape{batch, channels}, &Slide::extent));
  return deformation;
}

}  // namespace

extern constexpr Rules aclnnDeformableConv2dRules{
    kAccumulated,
    {rule::dtypes("x", kSingleOrHalf), rule::sameDType("x @inputs @outputs"), rule::rank("x weight", 4),
     rule::notEmpty("x weight"), rule::length("kernelSize", 2, 2), rule::length("stride padding dilation", 4, 4),
     rule::range("kernelSize stride dilation", 1, kMaxImageExtent), rule::range("padding", 0, kMaxImageExtent),
     rule::range("groups deformableGroups", 1)}};
void aclnnDeformableConv2d(Graph& g, const DeformableCall& call) {
  const Deformation deformation = deformationOf(g, call, call.out, call.deformOut);
  if (call.bias) require::shapeIs(call.bias, call.weight.shape().part(0, 1));
  const Value patches = deformation.patches(g.loadWide(call.x)), bias = call.bias ? g.load(call.bias) : Value();
  g.store(convolve(patches, g.load(call.weight), bias, deformation.windowOverPatches(), call.groups), call.out);
  g.store(patches, call.deformOut);
}

extern constexpr Rules aclnnDeformableConv2dBackwardRules = aclnnDeformableConv2dRules;
void aclnnDeformableConv2dBackward(Graph& g, const DeformableBackwardCall& call) {
  const Deformation deformation = deformationOf(g, call, call.gradOutput, call.offsetOut);
  const Window window = deformation.windowOverPatches();
  const auto storeIfGiven = [&](Value value, OptionalOutput out) {
    if (out) require::shapeIs(out, value.shape());
    g.store(value, out);
  };
  const Value grad = g.load(call.gradOutput);
  const Value gradPatches = convolveTransposed(grad, g.load(call.weight), {}, window, call.groups);
  storeIfGiven(deformation.imageGradient(gradPatches), call.gradInput);
  storeIfGiven(convolutionWeightGradient(g.load(call.offsetOut), grad, window, call.groups), call.gradWeight);
  storeIfGiven(deformation.offsetGradient(g.loadWide(call.x), gradPatches), call.gradOffset);
  storeIfGiven(flatten(sum(wide(grad), Axes::all(4) - Axes::only(1))), call.gradBias);
}

}  // namespace foothill::ops
