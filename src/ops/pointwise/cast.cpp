// Copies from one dtype to another.
#include "ops/common/elements.h"
#include "ops/common/packed.h"

namespace foothill::ops {
namespace {

struct CastRules {
  DTypeSet dtypes;
  bool packsInt4FromAnyView;
};
constexpr DTypeSet kCastOn950 = kNumbers | kFloat8 | kPacked | DTypeSet{DType::kC32};
constexpr PerChip<CastRules> kCastRules{
    .any = {kCastOn950, true}, .ascend910B = {kNumbers, false}, .ascend950 = {kCastOn950, false}};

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

void aclnnCast(Graph& g, Input self, DType dtype, Output out) {
  const CastRules& rules = kCastRules[g.chip()];
  require::dtypeIn(rules.dtypes - DTypeSet{DType::kI4}, self);
  if (!rules.dtypes.contains(dtype)) refuse("dtype is {}, but must be one of {}", dtype, rules.dtypes);
  if (out.dtype() != dtype) refuse("out has dtype {}, but must have the one that dtype names, {}", out.dtype(), dtype);
  if (!self.empty()) checkConvertible(rules.dtypes, self, out);
  require::sameShape(out, self);
  if (out.empty()) return;
  if (dtype == DType::kI4 && !rules.packsInt4FromAnyView && !self.contiguous()) {
    refuse("self has strides {}, but must be contiguous to be cast to {}", self.strides(), dtype);
  }

  if (!kPacked.contains(self.dtype()) && !kPacked.contains(dtype)) return g.store(g.contiguous(self), out);
  if (self.dtype() == dtype) return g.store(loadPairs(g, self), pairsTarget(g, out));
  return kPacked.contains(dtype) ? pack(g, self, out) : unpack(g, self, out);
}

void aclnnInplaceCopy(Graph& g, Output selfRef, Input src) {
  require::dtypeIn(kCopyable, selfRef, src);
  if (!selfRef.empty()) checkConvertible(kCastRules[g.chip()].dtypes & kCopyable, src, selfRef);
  require::broadcastsTo(selfRef, selfRef, src);
  if (selfRef.empty()) return;

  // Backends do not know E8M0.
  if (src.dtype() == DType::kE8M0) return g.store(elementsOf(g, src), elementsTarget(g, selfRef));
  g.store(g.contiguous(src), selfRef);
}

}  // namespace foothill::ops
