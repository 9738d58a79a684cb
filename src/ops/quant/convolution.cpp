// A convolution of codes.
#include "math/convolution.h"

#include "ops/common/elements.h"
#include "ops/common/images.h"
#include "ops/common/scaled_blocks.h"
#include "ops/quant/calls.h"

namespace foothill::ops {

extern constexpr Rules aclnnQuantConvolutionRules{
    kAccumulated,
    {rule::dtypes("input", {DType::kI8, DType::kE4M3, DType::kHiFloat8}), rule::sameDType("input weight"),
     rule::dtypes("bias", {DType::kI32, DType::kF32}), rule::dtypes("scale", kPackedScales | DTypeSet{DType::kF32}),
     rule::dtypes("output", kSingleOrHalf | DTypeSet{DType::kE4M3, DType::kHiFloat8}),
     rule::ranks("input weight", 4, 5), rule::absent("offset outputPadding"), rule::range("stride dilation", 1),
     rule::range("padding", 0), rule::oneOf("transposed offsetx", {0}), rule::range("groups", 1),
     rule::words("roundMode", "rint round")},
    k910B};
void aclnnQuantConvolution(Graph& g, const QuantisedConvolution& call) {
  require::rankIs(call.weight, call.input.rank());
  const int axes = call.input.rank() - 2;
  const Image image(call.input, axes);
  const Image taps(call.weight, axes);
  taps.requirePixels();
  const int64_t channels = call.weight.shape()[0];
  const int64_t given = call.input.shape()[1];
  if (channels % call.groups != 0 || given % call.groups != 0 || given / call.groups != call.weight.shape()[1]) {
    refuse("input has shape {} and weight has shape {}, whose channels do not make {} groups", call.input.shape(),
           call.weight.shape(), call.groups);
  }
  const Shape margins = perAxis(call.padding, axes);
  const Window window =
      windowOver("input", image.extents(),
                 {Shape(taps.extents()), perAxis(call.stride, axes), perAxis(call.dilation, axes), margins, margins});
  require::shapeIs(call.output, window.shape(Shape{call.input.shape()[0], channels}, &Slide::count));
  require::countIs(call.scale, channels);
  if (call.bias) require::shapeIs(call.bias, Shape{channels});
  if (call.output.empty()) return;

  const Value x = asFloatFactor(g.load(call.input));
  const Value w = asFloatFactor(g.load(call.weight));
  const Value sums = convolve(x, w, call.bias ? g.load(call.bias, DType::kF32) : Value(), window, call.groups);
  const Value y = sums * withUnitAxes(plainScale(flatten(g.load(call.scale))), axes);
  if (kFloat8.contains(call.output.dtype())) return storeRoundedCodes(y, call.roundMode, call.output);
  g.store(y, call.output);
}

}  // namespace foothill::ops
