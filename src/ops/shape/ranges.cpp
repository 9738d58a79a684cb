#include <cmath>

#include "ops/common/elements.h"

namespace foothill::ops {
namespace {

constexpr DTypeSet kSteppedReals = kReals - DTypeSet{DType::kBool};
constexpr Rules kStepping{
    kExact,
    {rule::dtypes("start end step", kReals), rule::dtypes("out", {.any = kSteppedReals, .chips = kFloats | kIndices})}};

void checkDirection(double start, double end, double step) {
  if (!(step > 0 && start <= end) && !(step < 0 && start >= end)) {
    refuse("step is {}, but must lead from start, {}, toward end, {}", step, start, end);
  }
}

enum class End { kLeftOut, kIncluded };

double lengthOf(double steps, End end) { return end == End::kIncluded ? std::floor(steps) + 1 : std::ceil(steps); }

// Callers count the elements in a precision of their own choice, which may be that of F32.
bool mayHaveLength(int64_t count, double start, double end, double step, End ending) {
  const double steps = (end - start) / step, doubt = (std::abs(start) + std::abs(end)) / std::abs(step) * 0x1p-22;
  const auto length = static_cast<double>(count);
  return length >= lengthOf(steps - doubt, ending) && length <= lengthOf(steps + doubt, ending);
}

void storeSequence(Graph& g, ScalarInput start, ScalarInput end, ScalarInput step, End ending, Output out) {
  const Value target = g.target(out);
  const DType work = isInteger(out.dtype()) ? DType::kI64 : DType::kF64;
  checkDirection(start.real(), end.real(), step.real());
  if (step.to(work).real() == 0) refuse("step is {}, which is 0 as {}, the dtype of out", step.real(), out.dtype());
  const auto fitsIn = [&](DType dtype) {
    return mayHaveLength(out.count(), start.to(dtype).real(), end.to(dtype).real(), step.to(dtype).real(), ending);
  };
  if (!fitsIn(DType::kF64) && !fitsIn(work)) {
    refuse("out has shape {}, but there are {} elements from {} to {} in steps of {}", out.shape(),
           lengthOf((end.real() - start.real()) / step.real(), ending), start.real(), end.real(), step.real());
  }

  const Value place = cast(reshape(iota(g, out.count()), out.shape()), work);
  const bool onlyCounts = start.real() == 0 && step.real() == 1;
  g.store(onlyCounts ? place : place * g.constant(step, work) + g.constant(start, work), target);
}

// The last element is `end` exactly, since the second half counts back from it.
Value evenlySpaced(Graph& g, ScalarInput start, ScalarInput end, int64_t steps, Output out, DType result) {
  require::realUnlessComplex(start, out);
  require::realUnlessComplex(end, out);
  require::countIs(out, steps);
  out.checkAddressable();

  const DType work = isComplex(out.dtype()) ? DType::kC128 : DType::kF64;
  const auto bound = [&](ScalarInput scalar) {
    return g.constant(isInteger(out.dtype()) ? scalar.to(DType::kI64) : Scalar(scalar), work);
  };
  const Value first = bound(start), last = bound(end);
  if (steps <= 1) return first;
  const Value step = (last - first) / (steps - 1);
  const Value places = iota(g, steps - steps / 2, steps <= INT32_MAX ? DType::kI32 : DType::kI64);
  const Value early = first + step * cast(slice(places, 0, 0, steps / 2), work);
  const Value late = last - step * cast(places.count() - 1 - places, work);
  return reshape(concat({cast(early, result), cast(late, result)}, 0), out.shape());
}

}  // namespace

extern constexpr Rules aclnnArangeRules = kStepping;
void aclnnArange(Graph& g, ScalarInput start, ScalarInput end, ScalarInput step, Output out) {
  storeSequence(g, start, end, step, End::kLeftOut, out);
}

extern constexpr Rules aclnnRangeRules = kStepping;
void aclnnRange(Graph& g, ScalarInput start, ScalarInput end, ScalarInput step, Output out) {
  storeSequence(g, start, end, step, End::kIncluded, out);
}

extern constexpr Rules aclnnLinspaceRules{
    kExact,
    {rule::dtypes("start end", {.any = kNumbers, .chips = kReals}),
     rule::dtypes("out", {.any = kSteppedReals | kComplex, .chips = kSteppedReals - kLargeUnsigned}),
     rule::range("steps", 0)}};
void aclnnLinspace(Graph& g, ScalarInput start, ScalarInput end, int64_t steps, Output out) {
  g.store(evenlySpaced(g, start, end, steps, out, out.dtype()), out);
}

extern constexpr Rules aclnnLogSpaceRules{
    kFunction,
    {rule::dtypes("start end", kReals), rule::dtypes("result", {.any = kSteppedReals, .chips = kSingleOrHalf}),
     rule::range("steps", 0)}};
void aclnnLogSpace(Graph& g, ScalarInput start, ScalarInput end, int64_t steps, double base, Output result) {
  g.store(pow(base, evenlySpaced(g, start, end, steps, result, DType::kF64)), result);
}

}  // namespace foothill::ops
