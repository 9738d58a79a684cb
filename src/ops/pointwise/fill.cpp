// One value in every element, or in those that a mask picks.
#include "ops/common/elements.h"
#include "ops/common/packed.h"
#include "ops/common/scalars.h"
#include "ops/pointwise/operands.h"

namespace foothill::ops {
namespace {

constexpr DTypeSet kZeroOn910B = kCore | DTypeSet{DType::kU16};
constexpr PerChip<DTypeSet> kZeroable{
    .any = kNumbers | kFloat8 | kFloat4, .ascend910B = kZeroOn910B, .ascend950 = kZeroOn910B | kFloat8 | kFloat4};

constexpr DTypeSet kMaskFilled = kSingleOrHalf | DTypeSet{DType::kBool, DType::kI8, DType::kI32, DType::kI64};

}  // namespace

void aclnnInplaceFillScalar(Graph& g, Output selfRef, ScalarInput value) {
  require::dtypeIn(kNumbers, selfRef);
  if (!isComplex(selfRef.dtype())) require::dtypeIn(kReals, value);
  require::promotableAsTensors(selfRef, value);
  selfRef.checkRank();
  g.store(fillValue(g, value, selfRef.dtype()), selfRef);
}

void aclnnInplaceZero(Graph& g, Output selfRef) {
  require::dtypeIn(kZeroable[g.chip()], selfRef);
  selfRef.checkRank();
  if (selfRef.empty()) return;

  const Value target = kPacked.contains(selfRef.dtype()) ? pairsTarget(g, selfRef) : elementsTarget(g, selfRef);
  g.store(g.constant(0, target.dtype()), target);
}

void aclnnInplaceMaskedFillScalar(Graph& g, Output selfRef, Input mask, ScalarInput value) {
  require::dtypeIn(kMaskFilled, selfRef);
  require::dtypeIn({DType::kBool}, mask);
  require::dtypeIn(kReals, value);
  require::broadcastsTo(selfRef, selfRef, mask);
  const Value filler = fillValue(g, value, selfRef.dtype());
  if (selfRef.empty()) return;

  const Value chooses = g.load(mask);
  g.store(where(chooses, filler, g.load(selfRef)), selfRef);
}

void aclnnInplaceMaskedFillTensor(Graph& g, Output selfRef, Input mask, Input value) {
  require::dtypeIn(takes(kCore, kMaskFilled)[g.chip()], selfRef);
  require::dtypeIn({DType::kBool}, mask);
  require::dtypeIn(kCore, value);
  require::rankIs(value, 0);
  require::broadcastsTo(selfRef, selfRef, mask);

  const Value chooses = g.load(mask);
  g.store(where(chooses, g.load(value, selfRef.dtype()), g.load(selfRef)), selfRef);
}

}  // namespace foothill::ops
