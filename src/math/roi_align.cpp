#include "math/roi_align.h"

#include "ir/layout.h"
#include "math/axis.h"
#include "math/indexed.h"
#include "math/pointwise.h"

namespace foothill {
namespace {

// [R, bins, extent]: the share of each pixel in the mean of each bin's samples, along the axis whose near corner is in
// that column of `rois`.
Value binWeights(Value rois, int column, int64_t bins, int64_t extent, const RoiSampling& sampling) {
  Graph& g = *rois.graph;
  const auto corner = [&](int place) { return unsqueeze(slice(rois, 1, place, 1), 2); };
  const bool centred = sampling.endMode >= 2, adapts = sampling.samples <= 0;
  const Value start = corner(column) * sampling.scale - (centred ? 0.5 : 0);
  const Value end = (corner(column + 2) + (sampling.endMode == 1 ? 1 : 0)) * sampling.scale - (centred ? 0.5 : 0);
  const Value bin = (centred ? end - start : maximum(end - start, 1)) / bins;
  const Value count = adapts ? ceil(bin) : g.constant(static_cast<double>(sampling.samples), DType::kF32);
  const Value step = bin / count, origin = start + unsqueeze(iota(g, bins, DType::kF32), 1) * bin;
  const Value pixel = iota(g, extent, DType::kF32);

  // Adaptive samples lie over half a pixel apart, so however many they are, these few hold all that reach a pixel.
  constexpr int64_t kNearSamples = 7;
  const Value first = adapts ? relu(floor((pixel - 1 - origin) / step - 1.5)) : g.constant(0, DType::kF32);
  Value total = g.constant(0, DType::kF32);
  for (int64_t next = 0; next < (adapts ? kNearSamples : sampling.samples); ++next) {
    const Value sample = first + next, at = origin + (sample + 0.5) * step;
    const Value counts = (sample < count) & (at >= -1) & (at <= extent);
    total = total + where(counts, relu(1 - abs(clamp(at, 0, extent - 1) - pixel)), 0);
  }
  return where(total > 0, total / count, 0);
}

// x is [R, A, B, C] and weights [R, O, A]. The result is [R, B, O, C].
Value contracted(Value x, Value weights) {
  const Value factors = withUnitAxes(weights, 2);
  return transpose(pick(sum(where(notEqual(factors, 0), factors * unsqueeze(x, 1), 0), 2), 2, 0), 1, 2);
}

// As the node Regions has them.
struct RegionWeights {
  Value image;
  Value rows;
  Value columns;
};

Value weightedRegions(Value pixels, const RegionWeights& by, Dims shape, bool transposed) {
  const auto formula = [&] {
    if (!transposed) return contracted(contracted(selectAlong(pixels, 0, by.image), by.rows), by.columns);
    return sumInto(shape[0], 0, by.image, contracted(contracted(pixels, transpose(by.rows)), transpose(by.columns)));
  };
  return composite(FOOTHILL_OP_REGIONS, {pixels, by.image, by.rows, by.columns}, {DType::kF32, shape}, {transposed},
                   formula);
}

// From the shape of x to `shape`, of which one is that of the images.
Value regions(Value x, Value rois, Dims shape, const RoiSampling& sampling, bool transposed) {
  if (x.count() == 0 || isEmpty(shape)) return full(*x.graph, shape, 0, DType::kF32);
  const Dims images = transposed ? shape : x.shape(), bins = transposed ? x.shape() : shape;
  const Value image = checkedIndex(cast(pick(rois, 1, 0), DType::kI64), images[0]);
  const Value rows = binWeights(rois, 2, bins[2], images[2], sampling);
  const Value columns = binWeights(rois, 1, bins[3], images[3], sampling);
  const Shape channelsLast{shape[0], shape[2], shape[3], shape[1]};
  return moveAxis(weightedRegions(moveAxis(x, 1, 3), {image, rows, columns}, channelsLast, transposed), 3, 1);
}

// [R, bins, extent]: equal shares for the pixels that a bin touches.
Value wholePixelWeights(Value rois, int column, int64_t bins, int64_t extent, double scale) {
  constexpr double kLeastLength = 0.1;
  const auto corner = [&](int place) { return floor(unsqueeze(slice(rois, 1, place, 1), 2) + 0.5); };
  const Value start = corner(column) * scale;
  const Value length = maximum((corner(column + 2) + 1) * scale - start, kLeastLength) / bins;
  const Value bin = unsqueeze(iota(*rois.graph, bins, DType::kF32), 1), pixel = iota(*rois.graph, extent, DType::kF32);
  const Value touches = (pixel >= floor(start + bin * length)) & (pixel < ceil(start + (bin + 1) * length));
  const Value ones = cast(touches, DType::kF32);
  return ones / maximum(sum(ones, 2), 1);
}

// Each bin is a region by itself, and each image is one for every bin.
RegionWeights sensitiveBins(Value rois, Dims images, int64_t bins, double scale) {
  const int64_t count = rois.extent(0);
  const Value rows = wholePixelWeights(rois, 2, bins, images[2], scale);
  const Value columns = wholePixelWeights(rois, 1, bins, images[3], scale);
  // Regions that only fill a batch lie outside, and may name any image.
  const Value isInside = flatten((amax(rows, Axes::range(1, 3)) > 0) & (amax(columns, Axes::range(1, 3)) > 0));
  const Value image = checkedIndex(where(isInside, cast(pick(rois, 1, 0), DType::kI64), 0), images[0]);
  const auto forEachBin = [&](Value weights, int spare) {
    const Value all = broadcastTo(unsqueeze(weights, spare), Shape{count, bins, bins, weights.extent(2)});
    return unsqueeze(flatten(all, 0, 2), 1);
  };
  return {flatten(unsqueeze(image, 1) * (bins * bins) + iota(*rois.graph, bins * bins)), forEachBin(rows, 2),
          forEachBin(columns, 1)};
}

}  // namespace

Value roiAlign(Value images, Value rois, Dims bins, const RoiSampling& sampling) {
  return regions(images, rois, Shape{rois.extent(0), images.extent(1), bins[0], bins[1]}, sampling, false);
}

Value roiAlignGradient(Value grad, Value rois, Dims imagesShape, const RoiSampling& sampling) {
  return regions(grad, rois, imagesShape, sampling, true);
}

Value positionSensitivePool(Value images, Value rois, int64_t bins, double scale) {
  const int64_t count = rois.extent(0), each = bins * bins, depth = images.extent(1) / each;
  if (images.count() == 0 || count == 0) return full(*images.graph, Shape{count, depth, bins, bins}, 0, DType::kF32);
  const Value pixels = flatten(moveAxis(splitAxis(images, 1, Shape{depth, each}), 1, 4), 0, 1);
  const Value means = weightedRegions(pixels, sensitiveBins(rois, images.shape(), bins, scale),
                                      Shape{count * each, 1, 1, depth}, false);
  return moveAxis(reshape(means, Shape{count, bins, bins, depth}), 3, 1);
}

Value positionSensitivePoolGradient(Value grad, Value rois, Dims imagesShape, double scale) {
  if (grad.count() == 0 || isEmpty(imagesShape)) return full(*grad.graph, imagesShape, 0, DType::kF32);
  const int64_t depth = grad.extent(1), bins = grad.extent(2), each = bins * bins;
  const Value pixels = weightedRegions(reshape(moveAxis(grad, 1, 3), Shape{rois.extent(0) * each, 1, 1, depth}),
                                       sensitiveBins(rois, imagesShape, bins, scale),
                                       Shape{imagesShape[0] * each, imagesShape[2], imagesShape[3], depth}, true);
  return reshape(moveAxis(splitAxis(pixels, 0, Shape{imagesShape[0], each}), 4, 1), imagesShape);
}

}  // namespace foothill
