#include "math/convolution.h"
#include "ops/common/images.h"

namespace foothill::ops {
namespace {

constexpr DTypeSet kUnfolded = kNumbers | DTypeSet{DType::kC32};
constexpr Rules kColumns{kExact, {rule::range("inputSize kernelSize stride dilation", 1), rule::range("padding", 0)}};

// Checks `columns`, which is [..., C * KH * KW, OH * OW], against the image.
Window columnsWindow(const Image& image, Input columns, IntArray kernelSize, IntArray dilation, IntArray padding,
                     IntArray stride) {
  image.requirePixels();
  const Shape ends = perAxis(padding, 2);
  const Window window = windowOver(image.operand().name(), image.extents(),
                                   {perAxis(kernelSize, 2), perAxis(stride, 2), perAxis(dilation, 2), ends, ends});
  const int channels = image.leading().size() - 1;
  const int64_t rows = elementCount(window.shape(Shape{image.leading()[channels]}, &Slide::size));
  require::shapeIs(columns,
                   spliced(image.leading(), channels, Shape{rows, elementCount(window.shape({}, &Slide::count))}));
  return window;
}

}  // namespace

extern constexpr Rules aclnnIm2colRules{
    kExact,
    {rule::dtypes("self",
                  {.any = kUnfolded, .ascend910B = kSingleOrHalf, .ascend950 = kUnfolded - DTypeSet{DType::kC128}}),
     rule::sameDType("self out"), rule::ranks("self", 3, 4), rule::plainFormat("self"), rule::like(kColumns)}};
void aclnnIm2col(Graph& g, Input self, IntArray kernelSize, IntArray dilation, IntArray padding, IntArray stride,
                 Output out) {
  const Window window = columnsWindow({self, 2}, out, kernelSize, dilation, padding, stride);

  // C32 has no constants, and any type of its size pads it as well.
  const bool disguised = self.dtype() == DType::kC32;
  Value x = paddedFor(disguised ? bitcast(g.load(self), DType::kI32) : g.load(self), window, Scalar::ofInteger(0));
  const int first = self.rank() - 2;
  for (int i = 0; i < 2; ++i) x = windows(x, first + i, window[i].size, window[i].stride, window[i].dilation);
  x = reshape(moveAxis(moveAxis(x, -1, first), -1, first), out.shape());
  g.store(disguised ? bitcast(x, DType::kC32) : x, out);
}

extern constexpr Rules aclnnIm2colBackwardRules{
    kAccumulated,
    {rule::dtypes("gradOutput", kSingleOrHalf), rule::sameDType("gradOutput out"), rule::ranks("out", 3, 4),
     rule::plainFormat("out"), rule::like(kColumns)}};
void aclnnIm2colBackward(Graph& g, Input gradOutput, IntArray inputSize, IntArray kernelSize, IntArray dilation,
                         IntArray padding, IntArray stride, Output out) {
  const Image image(out, 2);
  image.requireLike(out, perAxis(inputSize, 2));
  const Window window = columnsWindow(image, gradOutput, kernelSize, dilation, padding, stride);

  const Shape split = window.shape(window.shape(image.leading(), &Slide::size), &Slide::count);
  g.store(overlapAdded(reshape(g.loadWide(gradOutput), split), window), out);
}

}  // namespace foothill::ops
