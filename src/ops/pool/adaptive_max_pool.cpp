#include "ops/pool/maxima.h"

namespace foothill::ops {
namespace {

constexpr Rules kBinnedMaxima{kExact, {rule::dtypes("self", kFloats), rule::dtypes("indices indicesOut", kIndices)}};

void adaptiveMaxPool(Graph& g, const Image& image, IntArray outputSize, Output out, Output indices) {
  image.requirePixels();
  const Shape counts = perAxis(outputSize, image.axes());
  image.requireLike(out, counts);
  requirePlaces(image, indices, out);
  if (out.empty()) return;
  adaptiveMaxima(image.load(g), image.extents(), counts, indices.dtype()).store(image, out, indices);
}

void adaptiveMaxPoolBackward(Graph& g, const Image& image, Input gradOutput, Input indices, Output gradInput) {
  image.requirePixels();
  image.requireLike(gradOutput, image.extentsOf(gradOutput));
  maxPoolBackward(g, image, gradOutput, indices, gradInput);
}

}  // namespace

extern constexpr Rules aclnnAdaptiveMaxPool2dRules{kExact, {rule::like(kBinnedMaxima), rule::like(kPooling2d)}};
void aclnnAdaptiveMaxPool2d(Graph& g, Input self, IntArray outputSize, Output outputOut, Output indicesOut) {
  adaptiveMaxPool(g, {self, 2, Image::kByLabel}, outputSize, outputOut, indicesOut);
}

extern constexpr Rules aclnnAdaptiveMaxPool3dRules{kExact, {rule::like(kBinnedMaxima), rule::like(kPooling3d)}};
void aclnnAdaptiveMaxPool3d(Graph& g, Input self, IntArray outputSize, Output outputOut, Output indicesOut) {
  adaptiveMaxPool(g, {self, 3}, outputSize, outputOut, indicesOut);
}

extern constexpr Rules aclnnAdaptiveMaxPool2dBackwardRules{kAccumulated,
                                                           {rule::like(kBinnedMaxima), rule::like(kPooling2d)}};
void aclnnAdaptiveMaxPool2dBackward(Graph& g, Input gradOutput, Input self, Input indices, Output gradInput) {
  adaptiveMaxPoolBackward(g, {self, 2, Image::kByLabel}, gradOutput, indices, gradInput);
}

extern constexpr Rules aclnnAdaptiveMaxPool3dBackwardRules{kAccumulated,
                                                           {rule::like(kBinnedMaxima), rule::like(kPooling3d)}};
void aclnnAdaptiveMaxPool3dBackward(Graph& g, Input gradOutput, Input self, Input indices, Output gradInput) {
  adaptiveMaxPoolBackward(g, {self, 3}, gradOutput, indices, gradInput);
}

}  // namespace foothill::ops
