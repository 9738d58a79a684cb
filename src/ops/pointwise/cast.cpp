// Copies from one dtype to another.
#include "ops/common/elements.h"
#include "ops/common/packed.h"

namespace foothill::ops {
namespace {

constexpr DTypeSet kEveryCast = kNumbers | kFloat8 | kPacked | DTypeSet{DType::kC32};
constexpr ChipDTypes kCastTargets{.any = kEveryCast, .ascend910B = kNumbers};
constexpr ChipDTypes kCastSources{.any = kEveryCast - DTypeSet{DType::kI4}, .ascend910B = kNumbers};
constexpr DTypeSet kCopyable = kNumbers | kFloat8 | DTypeSet{DType::kE8M0};

constexpr struct {
  DTypeSet from;
  DTypeSet to;
} kConversions[] = {
    {kNumbers, kNumbers},
    {kSingleOrHalf, kFloat8 | kFloat4},
    {kFloat8, kSingleOrHalf | kFloat4},
    {kFloat4, kSingleOrHalf | kFloat8},
    {{DType::kF16, DType::kC64}, {DType::kC32}},
    {{DType::kC32}, {DType::kF16, DType::kC64}},
    {{DType::kI32}, {DType::kI4}},
};

void checkConvertible(DTypeSet known, Input from, Output to) {
  DTypeSet targets{from.dtype()};
  for (const auto& conversion : kConversions) {
    if ((conversion.from & known).contains(from.dtype())) targets = targets | (conversion.to & known);
  }
  if (!targets.contains(to.dtype())) {
    refuse("{} has dtype {}, but {} has dtype {}, which converts only to {}", to.name(), to.dtype(), from.name(),
           from.dtype(), targets);
  }
}

// The first or the second element of each pair along the last axis, as 4-bit codes of `dtype`.
Value halfOfEachPair(Graph& g, Input self, int half, DType dtype) {
  const Value elements = slice(g.load(self), -1, half, self.shape()[self.rank() - 1] / 2, 2);
  if (dtype == DType::kI4) return g.cast(elements, DType::kI8);
  // The chip rounds to BF16 on the way.
  return g.cast(g.cast(g.cast(elements, DType::kBF16), DType::kF32), dtype);
}

void pack(Graph& g, Input self, Output out) {
  const Value pairs = pairsTarget(g, out);
  const Value low = halfOfEachPair(g, self, 0, out.dtype());
  const Value high = halfOfEachPair(g, self, 1, out.dtype());
  g.store(g.elementwise(FOOTHILL_OP_PACK_INT4, {low, high}, DType::kI8), pairs);
}

void unpack(Graph& g, Input self, Output out) {
  const Value codes = g.node(FOOTHILL_OP_UNPACK_INT4, {loadPairs(g, self)}, self.dtype(), self.shape());
  g.store(g.cast(codes, DType::kF32), out);
}

}  // namespace

extern constexpr Rules aclnnCastRules{
    kExact, {rule::dtypes("self", kCastSources), rule::dtypes("dtype", kCastTargets), rule::sameDType("dtype out")}};
void aclnnCast(Graph& g, Input self, DType dtype, Output out) {
  if (!self.empty()) checkConvertible(kCastTargets[g.chip()], self, out);
  require::sameShape(out, self);
  if (out.empty()) return;
  if (dtype == DType::kI4 && g.chip() != Chip::kAny && !self.contiguous()) {
    refuse("self has strides {}, but must be contiguous to be cast to {}", self.strides(), dtype);
  }

  if (!kPacked.contains(self.dtype()) && !kPacked.contains(dtype)) return g.store(g.contiguous(self), out);
  if (self.dtype() == dtype) return g.store(loadPairs(g, self), pairsTarget(g, out));
  return kPacked.contains(dtype) ? pack(g, self, out) : unpack(g, self, out);
}

extern constexpr Rules aclnnInplaceCopyRules{kExact, {rule::dtypes("selfRef src", kCopyable)}};
void aclnnInplaceCopy(Graph& g, Output selfRef, Input src) {
  if (!selfRef.empty()) checkConvertible(kCastTargets[g.chip()] & kCopyable, src, selfRef);
  require::broadcastsTo(selfRef, selfRef, src);
  if (selfRef.empty()) return;

  // Backends do not know E8M0.
  if (src.dtype() == DType::kE8M0) return g.store(elementsOf(g, src), elementsTarget(g, selfRef));
  g.store(g.contiguous(src), selfRef);
}

extern constexpr Rules aclnnNpuFormatCastRules{
    kExact, {rule::dtypes("srcTensor", kCopyable | kPacked), rule::sameDType("srcTensor dstTensor")}};
void aclnnNpuFormatCast(Graph& g, Input srcTensor, Output dstTensor) {
  require::sameShape(dstTensor, srcTensor);
  if (kPacked.contains(srcTensor.dtype())) return g.store(loadPairs(g, srcTensor), pairsTarget(g, dstTensor));
  storeElements(g, elementsOf(g, srcTensor), dstTensor);
}

}  // namespace foothill::ops
