// One value in every element, or in those that a mask picks.
#include "ops/common/elements.h"
#include "ops/common/packed.h"
#include "ops/common/scalars.h"

namespace foothill::ops {
namespace {

constexpr DTypeSet kZeroOn910B = kCore | DTypeSet{DType::kU16};
constexpr ChipDTypes kZeroable{
    .any = kNumbers | kFloat8 | kFloat4, .ascend910B = kZeroOn910B, .ascend950 = kZeroOn910B | kFloat8 | kFloat4};

constexpr Rule kBoolMask = rule::dtypes("mask", DTypeSet{DType::kBool});
constexpr DTypeSet kMaskFilled = kSingleOrHalf | DTypeSet{DType::kBool, DType::kI8, DType::kI32, DType::kI64};

}  // namespace

extern constexpr Rules aclnnInplaceFillScalarRules{kExact, {rule::dtypes("selfRef", kNumbers)}};
void aclnnInplaceFillScalar(Graph& g, Output selfRef, ScalarInput value) {
  if (!isComplex(selfRef.dtype())) require::dtypeIn(kReals, value);
  require::promotableAsTensors(selfRef, value);
  selfRef.checkRank();
  // A chip casts a number that an integer dtype cannot hold, and its clients' tests count on that.
  const bool casts = g.chip() != Chip::kAny && isInteger(selfRef.dtype());
  g.store(casts ? g.constant(value, selfRef.dtype()) : fillValue(g, value, selfRef.dtype()), selfRef);
}

extern constexpr Rules aclnnInplaceZeroRules{kExact, {rule::dtypes("selfRef", kZeroable)}};
void aclnnInplaceZero(Graph& g, Output selfRef) {
  selfRef.checkRank();
  if (selfRef.empty()) return;

  const Value target = kPacked.contains(selfRef.dtype()) ? pairsTarget(g, selfRef) : elementsTarget(g, selfRef);
  g.store(g.constant(0, target.dtype()), target);
}

extern constexpr Rules aclnnInplaceMaskedFillScalarRules{
    kExact, {rule::dtypes("selfRef", kMaskFilled), kBoolMask, rule::dtypes("value", kReals)}};
void aclnnInplaceMaskedFillScalar(Graph& g, Output selfRef, Input mask, ScalarInput value) {
  require::broadcastsTo(selfRef, selfRef, mask);
  const Value filler = fillValue(g, value, selfRef.dtype());
  if (selfRef.empty()) return;

  const Value chooses = g.load(mask);
  g.store(where(chooses, filler, g.load(selfRef)), selfRef);
}

extern constexpr Rules aclnnInplaceMaskedFillTensorRules{
    kExact,
    {rule::dtypes("selfRef", {.any = kCore, .chips = kMaskFilled}), kBoolMask, rule::dtypes("value", kCore),
     rule::rank("value", 0)}};
void aclnnInplaceMaskedFillTensor(Graph& g, Output selfRef, Input mask, Input value) {
  require::broadcastsTo(selfRef, selfRef, mask);

  const Value chooses = g.load(mask);
  g.store(where(chooses, g.load(value, selfRef.dtype()), g.load(selfRef)), selfRef);
}

}  // namespace foothill::ops
