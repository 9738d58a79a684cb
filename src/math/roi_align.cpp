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

// From the shape of x to `shape`, of which one is that of the images.
Value regions(Value x, Value rois, Dims shape, const RoiSampling& sampling, bool transposed) {
  if (x.count() == 0 || isEmpty(shape)) return full(*x.graph, shape, 0, DType::kF32);
  const Dims images = transposed ? shape : x.shape(), bins = transposed ? x.shape() : shape;
  const Value image = checkedIndex(cast(pick(rois, 1, 0), DType::kI64), images[0]);
  const Value rows = binWeights(rois, 2, bins[2], images[2], sampling);
  const Value columns = binWeights(rois, 1, bins[3], images[3], sampling);
  const Value pixels = moveAxis(x, 1, 3);
  const auto formula = [&] {
    if (!transposed) return contracted(contracted(selectAlong(pixels, 0, image), rows), columns);
    return sumInto(shape[0], 0, image, contracted(contracted(pixels, transpose(rows)), transpose(columns)));
  };
  const Shape channelsLast{shape[0], shape[2], shape[3], shape[1]};
  return moveAxis(composite(FOOTHILL_OP_REGIONS, {pixels, image, rows, columns}, {DType::kF32, channelsLast},
                            {transposed}, formula),
                  3, 1);
}

}  // namespace

Value roiAlign(Value images, Value rois, Dims bins, const RoiSampling& sampling) {
  return regions(images, rois, Shape{rois.extent(0), images.extent(1), bins[0], bins[1]}, sampling, false);
}

Value roiAlignGradient(Value grad, Value rois, Dims imagesShape, const RoiSampling& sampling) {
  return regions(grad, rois, imagesShape, sampling, true);
}

}  // namespace foothill
