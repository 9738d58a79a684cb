#include "math/convolution.h"
#include "ops/common/images.h"

namespace foothill::ops {
namespace {

// Checks `columns`, which is [..., C * KH * KW, OH * OW], against the image.
Window columnsWindow(const Image& image, Input columns, IntArray kernelSize, IntArray dilation, IntArray padding,
                     IntArray stride) {
  require::sameDType(columns, image.operand());
  image.requirePixels();
  const Shape ends = perAxis(padding, 2, 0);
  const Window window =
      windowOver(image.operand().name(), image.extents(),
                 {perAxis(kernelSize, 2, 1), perAxis(stride, 2, 1), perAxis(dilation, 2, 1), ends, ends});
  const int channels = image.leading().size() - 1;
  const int64_t rows = elementCount(window.shape(Shape{image.leading()[channels]}, &Slide::size));
  require::shapeIs(columns,
                   spliced(image.leading(), channels, Shape{rows, elementCount(window.shape({}, &Slide::count))}));
  return window;
}

}  // namespace

void aclnnIm2col(Graph& g, Input self, IntArray kernelSize, IntArray dilation, IntArray padding, IntArray stride,
                 Output out) {
  constexpr DTypeSet kOn950 = kNumbers | DTypeSet{DType::kC32};
  constexpr PerChip<DTypeSet> kUnfolded{kOn950, kSingleOrHalf, kOn950 - DTypeSet{DType::kC128}};
  require::dtypeIn(kUnfolded[g.chip()], self);
  const Window window = columnsWindow({self, 2}, out, kernelSize, dilation, padding, stride);

  // C32 has no constants, and any type of its size pads it as well.
  const bool disguised = self.dtype() == DType::kC32;
  Value x = paddedFor(disguised ? bitcast(g.load(self), DType::kI32) : g.load(self), window, Scalar::ofInteger(0));
  const int first = self.rank() - 2;
  for (int i = 0; i < 2; ++i) x = windows(x, first + i, window[i].size, window[i].stride, window[i].dilation);
  x = reshape(moveAxis(moveAxis(x, -1, first), -1, first), out.shape());
  g.store(disguised ? bitcast(x, DType::kC32) : x, out);
}

void aclnnIm2colBackward(Graph& g, Input gradOutput, IntArray inputSize, IntArray kernelSize, IntArray dilation,
                         IntArray padding, IntArray stride, Output out) {
  require::dtypeIn(kSingleOrHalf, gradOutput);
  const Image image(out, 2);
  image.requireLike(out, perAxis(inputSize, 2, 1));
  const Window window = columnsWindow(image, gradOutput, kernelSize, dilation, padding, stride);

  const Shape split = window.shape(window.shape(image.leading(), &Slide::size), &Slide::count);
  g.store(overlapAdded(reshape(g.loadWide(gradOutput), split), window), out);
}

}  // namespace foothill::ops
