#include "ops/pool/maxima.h"

namespace foothill::ops {
namespace {

void maxPool(Graph& g, const Image& image, const Window& window, Output out, Output indices) {
  requirePlaces(image, indices, out);
  windowMaxima(image.load(g), window, indices.dtype()).store(image, out, indices);
}

}  // namespace

void aclnnMaxPool(Graph& g, Input self, IntArray kernelShape, IntArray strides, int64_t autoPad, IntArray pads,
                  IntArray dilations, int64_t ceilMode, Output out) {
  constexpr DTypeSet kOn950 = kSingleOrHalf | (kIntegers - DTypeSet{DType::kU32, DType::kU64});
  constexpr PerChip<DTypeSet> kPooled{kOn950, {DType::kF16, DType::kF32}, kOn950};
  require::dtypeIn(kPooled[g.chip()], self);
  require::sameDType(out, self);
  require::within("autoPad", autoPad, 0, 0);
  const Image image(self, 2);
  // Four pads are top, left, bottom and right. Four dilations have only ever been ones.
  const int padCount = pads.size() == 4 ? 4 : 2;
  const Shape ends = perAxis(pads, padCount, 0, Shape{0, 0});
  const Shape dilation = dilations.dims() == Dims(repeated(1, 4)) ? Shape{1, 1} : perAxis(dilations, 2, 1, Shape{1, 1});
  const WindowNumbers numbers{perAxis(kernelShape, 2, 1),
                              perAxis(strides, 2, 1, Shape{1, 1}),
                              dilation,
                              {ends[0], ends[1]},
                              {ends[padCount - 2], ends[padCount - 1]}};
  const Window window = poolingWindow(image, numbers, ceilMode != 0);
  image.requireLike(out, window.shape({}, &Slide::count));
  g.store(reduceWindows(FOOTHILL_REDUCTION_MAX, g.load(self), window, lowestOf(self.dtype())), out);
}

void aclnnMaxPool2dWithIndices(Graph& g, Input self, IntArray kernelSize, IntArray stride, IntArray padding,
                               IntArray dilation, bool ceilMode, Output out, Output indices) {
  const Image image(self, 2, Image::kByLabel);
  maxPool(g, image, maxPoolingWindow(image, kernelSize, stride, padding, dilation, ceilMode, out), out, indices);
}

void aclnnMaxPool3dWithArgmax(Graph& g, Input self, IntArray kernelSize, IntArray stride, IntArray padding,
                              IntArray dilation, bool ceilMode, Output out, Output indices) {
  const Image image(self, 3, Image::kByLabel);
  maxPool(g, image, maxPoolingWindow(image, kernelSize, stride, padding, dilation, ceilMode, out), out, indices);
}

void aclnnMaxPool2dWithIndicesBackward(Graph& g, Input gradOutput, Input self, Input indices, IntArray kernelSize,
                                       IntArray stride, IntArray padding, IntArray dilation, bool ceilMode,
                                       Output gradInput) {
  const Image image(self, 2, Image::kByLabel);
  maxPoolingWindow(image, kernelSize, stride, padding, dilation, ceilMode, gradOutput);
  maxPoolBackward(g, image, gradOutput, indices, gradInput);
}

void aclnnMaxPool3dWithArgmaxBackward(Graph& g, Input gradOutput, Input self, Input indices, IntArray kernelSize,
                                      IntArray stride, IntArray padding, IntArray dilation, bool ceilMode,
                                      Output gradInput) {
  const Image image(self, 3, Image::kByLabel);
  maxPoolingWindow(image, kernelSize, stride, padding, dilation, ceilMode, gradOutput);
  maxPoolBackward(g, image, gradOutput, indices, gradInput);
}

}  // namespace foothill::ops
