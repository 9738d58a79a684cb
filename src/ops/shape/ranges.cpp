#include "ops/common/elements.h"

namespace foothill::ops {
namespace {

constexpr auto kArangeTypes = dtypesOf(kReals - DTypeSet{DType::kBool}, kFloats | kIndices);
constexpr auto kLinspaceTypes = dtypesOf(kNumbers - DTypeSet{DType::kBool}, kCoreReals - DTypeSet{DType::kBool});
constexpr auto kLogSpaceTypes = dtypesOf(kReals - DTypeSet{DType::kBool}, kSingleOrHalf);

void checkDirection(double start, double end, double step) {
  if (!(step > 0 && start <= end) && !(step < 0 && start >= end)) {
    refuse("step is {}, but must lead from start, {}, toward end, {}", step, start, end);
  }
}

// The last element is `end` exactly, since the second half counts back from it.
Value evenlySpaced(Graph& g, const PerChip<DTypeSet>& dtypes, ScalarInput start, ScalarInput end, int64_t steps,
                   Output out) {
  require::dtypeIn(dtypes[g.chip()], out);
  require::dtypeIn(isComplex(out.dtype()) ? kNumbers : kReals, start, end);
  require::within("steps", steps, 0);
  require::countIs(out, steps);
  out.checkAddressable();

  const DType work = isComplex(out.dtype()) ? DType::kC128 : DType::kF64;
  const auto bound = [&](ScalarInput scalar) {
    return g.constant(isInteger(out.dtype()) ? scalar.to(DType::kI64) : Scalar(scalar), work);
  };
  const Value first = bound(start), last = bound(end);
  if (steps <= 1) return first;
  const Value step = (last - first) / (steps - 1);
  const Value place = reshape(iota(g, steps), out.shape());
  return where(place < steps / 2, first + step * cast(place, work), last - step * cast(steps - 1 - place, work));
}

}  // namespace

// The caller works out how many elements there are, in a precision of its own choice, and out says so.
void aclnnArange(Graph& g, ScalarInput start, ScalarInput end, ScalarInput step, Output out) {
  require::dtypeIn(kReals, start, end, step);
  require::dtypeIn(kArangeTypes[g.chip()], out);
  const Value target = g.target(out);
  const DType work = isInteger(out.dtype()) ? DType::kI64 : DType::kF64;
  checkDirection(start.real(), end.real(), step.real());
  if (step.to(work).real() == 0) refuse("step is {}, which is 0 as {}, the dtype of out", step.real(), out.dtype());

  const Value place = cast(reshape(iota(g, out.count()), out.shape()), work);
  g.store(place * g.constant(step, work) + g.constant(start, work), target);
}

void aclnnRange(Graph& g, ScalarInput start, ScalarInput end, ScalarInput step, Output out) {
  aclnnArange(g, start, end, step, out);
}

void aclnnLinspace(Graph& g, ScalarInput start, ScalarInput end, int64_t steps, Output out) {
  g.store(evenlySpaced(g, kLinspaceTypes, start, end, steps, out), out);
}

void aclnnLogSpace(Graph& g, ScalarInput start, ScalarInput end, int64_t steps, double base, Output result) {
  g.store(pow(base, evenlySpaced(g, kLogSpaceTypes, start, end, steps, result)), result);
}

}  // namespace foothill::ops
