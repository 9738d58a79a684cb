#pragma once

#include "ir/graph.h"

// Regions of images [N, C, H, W], resampled to [R, C, P, Q]. Values are F32.
namespace foothill {

struct RoiSampling {
  static constexpr int kMaxSamples = 1024;

  double scale;     // from the regions' units to pixels
  int64_t samples;  // in each bin along each axis. From 0 down, as many as the bin is pixels long.
  // 0 takes the corners as they are, and 1 adds 1 to the far one before scaling. Under both, a region is at least a
  // pixel long. 2 and 3 move the region back by half a pixel.
  int64_t endMode;
};

// `rois` is [R, 5]: the number of an image, x1, y1, x2 and y2. `bins` is P and Q.
Value roiAlign(Value images, Value rois, Dims bins, const RoiSampling& sampling);
Value roiAlignGradient(Value grad, Value rois, Dims imagesShape, const RoiSampling& sampling);

// R-FCN's pooling, to [R, C / bins^2, bins, bins]. Each bin is the mean of whole pixels, in channels of its own.
Value positionSensitivePool(Value images, Value rois, int64_t bins, double scale);
Value positionSensitivePoolGradient(Value grad, Value rois, Dims imagesShape, double scale);

}  // namespace foothill
