#include "math/roi_align.h"

#include "ops/common/definition.h"

namespace foothill::ops {
namespace {

constexpr Rules kRoiRules{
    kAccumulated,
    {rule::dtypes("@inputs @outputs", {.any = kSingleOrHalf, .chips = {DType::kF16, DType::kF32}}),
     rule::rank("rois", 2), rule::extent("rois", 1, 5, 5), rule::range("pooledHeight pooledWidth", 1),
     rule::range("sampleNum", -1, RoiSampling::kMaxSamples), rule::oneOf("roiEndMode", {0, 1, 2, 3})}};

}  // namespace

extern constexpr Rules aclnnROIAlignRules{kAccumulated,
                                          {rule::like(kRoiRules), rule::sameDType("self out"), rule::rank("self", 4)}};
void aclnnROIAlign(Graph& g, Input self, Input rois, float spatialScale, int64_t pooledHeight, int64_t pooledWidth,
                   int64_t sampleNum, int64_t roiEndMode, Output out) {
  require::shapeIs(out, Shape{rois.shape()[0], self.shape()[1], pooledHeight, pooledWidth});
  g.store(roiAlign(g.loadWide(self), g.loadWide(rois), Shape{pooledHeight, pooledWidth},
                   {spatialScale, sampleNum, roiEndMode}),
          out);
}

extern constexpr Rules aclnnROIAlignBackwardRules{
    kAccumulated, {rule::like(kRoiRules), rule::sameDType("gradOutput gradInput"), rule::length("inputShape", 4, 4)}};
void aclnnROIAlignBackward(Graph& g, Input gradOutput, Input rois, IntArray inputShape, int64_t pooledWidth,
                           int64_t pooledHeight, float spatialScale, int64_t sampleNum, int64_t roiEndMode,
                           Output gradInput) {
  require::shapeIs(gradInput, inputShape.dims());
  require::shapeIs(gradOutput, Shape{rois.shape()[0], inputShape[1], pooledHeight, pooledWidth});
  const Value target = g.target(gradInput);
  g.store(
      roiAlignGradient(g.loadWide(gradOutput), g.loadWide(rois), target.shape(), {spatialScale, sampleNum, roiEndMode}),
      target);
}

}  // namespace foothill::ops
