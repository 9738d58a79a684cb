#include "ops/move.h"

#include "ops/elementwise.h"

namespace foothill::ops {
namespace {

// The types outside kNumbers that a chip can convert.
constexpr DTypeSet kSpecialOn950 = kFloat8 | DTypeSet{DType::kC32};
constexpr PerChip<DTypeSet> kSpecialCasts{.any = kSpecialOn950, .ascend910B = {}, .ascend950 = kSpecialOn950};

constexpr DTypeSet kCopyable = kNumbers | kFloat8 | DTypeSet{DType::kE8M0};

constexpr DTypeSet kZeroOn910B = kCore | DTypeSet{DType::kU16};
constexpr PerChip<DTypeSet> kZeroable{
    .any = kNumbers | kFloat8, .ascend910B = kZeroOn910B, .ascend950 = kZeroOn910B | kFloat8};

// The conversions of the special types, which go both ways.
constexpr struct {
  DTypeSet one;
  DTypeSet other;
} kSpecialPairs[] = {{kFloat8, kSingleOrHalf}, {{DType::kC32}, {DType::kF16, DType::kC64}}};

void checkConvertible(Chip chip, Input from, Output to) {
  DTypeSet targets = kNumbers.contains(from.dtype()) ? kNumbers : DTypeSet{from.dtype()};
  const DTypeSet known = kNumbers | kSpecialCasts[chip];
  if (known.contains(from.dtype())) {
    for (const auto& pair : kSpecialPairs) {
      if (pair.one.contains(from.dtype())) targets = targets | (pair.other & known);
      if (pair.other.contains(from.dtype())) targets = targets | (pair.one & known);
    }
  }
  if (!targets.contains(to.dtype())) {
    refuse("{} has dtype {}, but {} has dtype {}, which converts only to {}", to.name(), to.dtype(), from.name(),
           from.dtype(), targets);
  }
}

// For one-byte types whose values do not matter.
Rearranged asBytes(Input operand) {
  return {operand, operand.shape(), operand.strides(), DType::kU8, operand.view().offset};
}

}  // namespace

void cast(Graph& g, Input self, DType dtype, Output out) {
  const DTypeSet known = kNumbers | kSpecialCasts[g.chip()];
  check::dtypeIn(known, self);
  if (!known.contains(dtype)) refuse("dtype is {}, but must be one of {}", dtype, known);
  if (out.dtype() != dtype) refuse("out has dtype {}, but must have the one that dtype names, {}", out.dtype(), dtype);
  checkConvertible(g.chip(), self, out);
  check::sameShape(out, self);
  if (out.empty()) return;

  store(g, g.contiguous(self), out);
}

void copy(Graph& g, Output selfRef, Input src) {
  check::dtypeIn(kCopyable, selfRef, src);
  checkConvertible(g.chip(), src, selfRef);
  check::broadcastsTo(selfRef, selfRef, src);
  if (selfRef.empty()) return;

  // Backends do not know E8M0.
  if (src.dtype() == DType::kE8M0) return g.viewCopy(g.contiguous(asBytes(src)), asBytes(selfRef));
  store(g, g.contiguous(src), selfRef);
}

void fill(Graph& g, Output selfRef, ScalarInput value) {
  check::dtypeIn(kNumbers, selfRef);
  if (!isComplex(selfRef.dtype())) check::dtypeIn(kReals, value);
  check::promotableAsTensors(selfRef, value);
  selfRef.checkRank();
  if (selfRef.empty()) return;

  g.viewCopy(g.constant(value, selfRef.dtype()), selfRef);
}

void zero(Graph& g, Output selfRef) {
  check::dtypeIn(kZeroable[g.chip()], selfRef);
  selfRef.checkRank();
  if (selfRef.empty()) return;

  const Scalar nothing = Scalar::ofInteger(0);
  if (kFloat8.contains(selfRef.dtype())) return g.viewCopy(g.constant(nothing, DType::kU8), asBytes(selfRef));
  g.viewCopy(g.constant(nothing, selfRef.dtype()), selfRef);
}

}  // namespace foothill::ops
