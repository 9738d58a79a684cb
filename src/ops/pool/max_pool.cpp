#include "ops/pool/maxima.h"

namespace foothill::ops {
namespace {

constexpr Rules kIndexedMaxima2d{
    kExact, {rule::like(kPooling2d), rule::like(kSlidingMaxima), rule::dtypes("indices", kIndices)}};
constexpr Rules kIndexedMaxima3d{
    kExact, {rule::like(kPooling3d), rule::like(kSlidingMaxima), rule::dtypes("indices", kIndices)}};

void maxPool(Graph& g, const Image& image, const Window& window, Output out, Output indices) {
  requirePlaces(image, indices, out);
  windowMaxima(image.load(g), window, indices.dtype()).store(image, out, indices);
}

}  // namespace

extern constexpr Rules aclnnMaxPoolRules{
    kExact,
    {rule::dtypes("self", {.any = kSingleOrHalf | (kIntegers - DTypeSet{DType::kU32, DType::kU64}),
                           .ascend910B = {DType::kF16, DType::kF32}}),
     rule::like(kPooling2d), rule::range("autoPad", 0, 0), rule::range("dilations", 1, 1).on(kChips)}};
void aclnnMaxPool(Graph& g, Input self, IntArray kernelShape, IntArray strides, int64_t /*autoPad*/, IntArray pads,
                  IntArray dilations, int64_t ceilMode, Output out) {
  const Image image(self, 2);
  // Four pads are top, left, bottom and right. Four dilations have only ever been ones.
  const int padCount = pads.size() == 4 ? 4 : 2;
  const Shape ends = perAxis(pads, padCount, Shape{0, 0});
  const Shape dilation = dilations.dims() == Dims(repeated(1, 4)) ? Shape{1, 1} : perAxis(dilations, 2, Shape{1, 1});
  const WindowNumbers numbers{perAxis(kernelShape, 2),
                              perAxis(strides, 2, Shape{1, 1}),
                              dilation,
                              {ends[0], ends[1]},
                              {ends[padCount - 2], ends[padCount - 1]}};
  const Window window = poolingWindow(image, numbers, ceilMode != 0);
  image.requireLike(out, window.shape({}, &Slide::count));
  g.store(reduceWindows(FOOTHILL_REDUCTION_MAX, g.load(self), window, lowestOf(self.dtype())), out);
}

extern constexpr Rules aclnnMaxPool2dWithIndicesRules = kIndexedMaxima2d;
void aclnnMaxPool2dWithIndices(Graph& g, Input self, IntArray kernelSize, IntArray stride, IntArray padding,
                               IntArray dilation, bool ceilMode, Output out, Output indices) {
  const Image image(self, 2, Image::kByLabel);
  maxPool(g, image, maxPoolingWindow(image, kernelSize, stride, padding, dilation, ceilMode, out), out, indices);
}

extern constexpr Rules aclnnMaxPool3dWithArgmaxRules = kIndexedMaxima3d;
void aclnnMaxPool3dWithArgmax(Graph& g, Input self, IntArray kernelSize, IntArray stride, IntArray padding,
                              IntArray dilation, bool ceilMode, Output out, Output indices) {
  const Image image(self, 3, Image::kByLabel);
  maxPool(g, image, maxPoolingWindow(image, kernelSize, stride, padding, dilation, ceilMode, out), out, indices);
}

extern constexpr Rules aclnnMaxPool2dWithIndicesBackwardRules{kAccumulated, {rule::like(kIndexedMaxima2d)}};
void aclnnMaxPool2dWithIndicesBackward(Graph& g, Input gradOutput, Input self, Input indices, IntArray kernelSize,
                                       IntArray stride, IntArray padding, IntArray dilation, bool ceilMode,
                                       Output gradInput) {
  const Image image(self, 2, Image::kByLabel);
  maxPoolingWindow(image, kernelSize, stride, padding, dilation, ceilMode, gradOutput);
  maxPoolBackward(g, image, gradOutput, indices, gradInput);
}

extern constexpr Rules aclnnMaxPool3dWithArgmaxBackwardRules{kAccumulated, {rule::like(kIndexedMaxima3d)}};
void aclnnMaxPool3dWithArgmaxBackward(Graph& g, Input gradOutput, Input self, Input indices, IntArray kernelSize,
                                      IntArray stride, IntArray padding, IntArray dilation, bool ceilMode,
                                      Output gradInput) {
  const Image image(self, 3, Image::kByLabel);
  maxPoolingWindow(image, kernelSize, stride, padding, dilation, ceilMode, gradOutput);
  maxPoolBackward(g, image, gradOutput, indices, gradInput);
}

}  // namespace foothill::ops
