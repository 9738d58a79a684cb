#include "ops/pool/maxima.h"

namespace foothill::ops {
namespace {

void adaptiveMaxPool(Graph& g, const Image& image, IntArray outputSize, Output out, Output indices) {
  image.requirePixels();
  const Shape counts = perAxis(outputSize, image.axes(), 0);
  requireMaxPooled(image, out, counts);
  requirePlaces(image, indices, out);
  if (out.empty()) return;
  adaptiveMaxima(image.load(g), image.extents(), counts, indices.dtype()).store(image, out, indices);
}

void adaptiveMaxPoolBackward(Graph& g, const Image& image, Input gradOutput, Input indices, Output gradInput) {
  image.requirePixels();
  requireMaxPooled(image, gradOutput, image.extentsOf(gradOutput));
  maxPoolBackward(g, image, gradOutput, indices, gradInput);
}

}  // namespace

void aclnnAdaptiveMaxPool2d(Graph& g, Input self, IntArray outputSize, Output outputOut, Output indicesOut) {
  adaptiveMaxPool(g, {self, 2, Image::kByLabel}, outputSize, outputOut, indicesOut);
}

void aclnnAdaptiveMaxPool3d(Graph& g, Input self, IntArray outputSize, Output outputOut, Output indicesOut) {
  adaptiveMaxPool(g, {self, 3}, outputSize, outputOut, indicesOut);
}

void aclnnAdaptiveMaxPool2dBackward(Graph& g, Input gradOutput, Input self, Input indices, Output gradInput) {
  adaptiveMaxPoolBackward(g, {self, 2, Image::kByLabel}, gradOutput, indices, gradInput);
}

void aclnnAdaptiveMaxPool3dBackward(Graph& g, Input gradOutput, Input self, Input indices, Output gradInput) {
  adaptiveMaxPoolBackward(g, {self, 3}, gradOutput, indices, gradInput);
}

}  // namespace foothill::ops
