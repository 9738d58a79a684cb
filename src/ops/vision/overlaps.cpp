#include <string_view>

#include "math/boxes.h"
#include "ops/common/definition.h"

namespace foothill::ops {
namespace {

constexpr Rules kBoxRules{kAccumulated, {rule::rank("bBoxes gtBoxes", 2), rule::words("mode", "iou iof")}};

OverlapOf overlapNamed(std::string_view mode) { return mode == "iof" ? OverlapOf::kTruth : OverlapOf::kUnion; }

}  // namespace

extern constexpr Rules aclnnIouRules{
    kAccumulated,
    {rule::dtypes("bBoxes", kSingleOrHalf), rule::sameDType("bBoxes gtBoxes overlap"), rule::like(kBoxRules),
     rule::extent("bBoxes gtBoxes", 1, 4, 4), rule::range("eps", 0)}};
void aclnnIou(Graph& g, Input bBoxes, Input gtBoxes, Text mode, float eps, bool aligned, Output overlap) {
  if (aligned) require::sameShape(gtBoxes, bBoxes);
  require::shapeIs(overlap, Shape{bBoxes.shape()[0], aligned ? 1 : gtBoxes.shape()[0]});
  const Boxes boxes = Boxes::ofCorners(g.loadWide(bBoxes), 1);
  const Boxes truths =
      aligned ? Boxes::ofCorners(g.loadWide(gtBoxes), 1) : Boxes::ofCorners(transpose(g.loadWide(gtBoxes)), 0);
  const Value shared = sharedArea(boxes, truths, eps);
  g.store(shared / overlapDivisor(shared, boxes, truths, overlapNamed(mode), eps), overlap);
}

extern constexpr Rules aclnnCIoURules{
    kAccumulated,
    {rule::dtypes("bBoxes", {.any = kSingleOrHalf, .chips = {DType::kF16, DType::kF32}}),
     rule::sameDType("bBoxes gtBoxes @outputs"), rule::like(kBoxRules), rule::extent("bBoxes gtBoxes", 0, 4, 4),
     rule::extent("bBoxes gtBoxes", 1, 0, kNoLimit, 1024).on(k950), rule::oneOf("isCross", {0}).on(k950)}};
void aclnnCIoU(Graph& g, Input bBoxes, Input gtBoxes, bool trans, bool isCross, Text mode, Output overlap,
               OptionalOutput atanSub) {
  if (!isCross) require::sameShape(gtBoxes, bBoxes);
  require::shapeIs(overlap, Shape{isCross ? gtBoxes.shape()[1] : 1, bBoxes.shape()[1]});
  if (atanSub) require::sameShape(atanSub, overlap);
  const auto boxesOf = trans ? Boxes::ofCentres : Boxes::ofCorners;
  const Boxes truths = isCross ? boxesOf(transpose(g.loadWide(gtBoxes)), 1) : boxesOf(g.loadWide(gtBoxes), 0);
  const PenalisedOverlap result =
      penalisedOverlap(boxesOf(g.loadWide(bBoxes), 0), truths, overlapNamed(mode), Penalty::kDistanceAndAngle);
  g.store(result.overlap, overlap);
  g.store(result.angle, atanSub);
}

}  // namespace foothill::ops
