#include <cmath>

#include "math/checks.h"
#include "math/indexed.h"
#include "ops/common/reduction.h"

namespace foothill::ops {
namespace {

constexpr DTypeSet kBinned = kCoreReals - DTypeSet{DType::kBool};

Value totalsByBin(Value bins, Value weights, int64_t binCount) {
  return scatter(full(*bins.graph, Shape{binCount}, 0, weights.dtype()), 0, bins, weights, FOOTHILL_REDUCE_ADD);
}

}  // namespace

extern constexpr Rules aclnnBincountRules{
    kExact,
    {rule::dtypes("self", kIntegers - kLargeUnsigned), rule::dtypes("weights", kCoreReals),
     rule::dtypes("out", kIndices | DTypeSet{DType::kF32, DType::kF64}), rule::rank("self out", 1)}};
void aclnnBincount(Graph& g, Input self, OptionalInput weights, int64_t minlength, Output out) {
  require::within("minlength", minlength, 0, out.count());
  if (!self.empty()) require::notEmpty(out);
  if (weights) require::sameShape(weights, self);
  const Value each = weights ? g.load(weights, DType::kF64) : g.constant(1, DType::kI64);
  g.store(totalsByBin(g.load(self, DType::kI64), each, out.count()), out);
}

extern constexpr Rules aclnnHistcRules{
    kExact,
    {rule::dtypes("self out", {.any = kBinned, .chips = kBinned - DTypeSet{DType::kBF16, DType::kF64}}),
     rule::dtypes("min max", kReals), rule::range("bins", 1)}};
void aclnnHistc(Graph& g, Input self, int64_t bins, ScalarInput min, ScalarInput max, Output out) {
  require::shapeIs(out, Shape{bins});
  if (!std::isfinite(min.real()) || !std::isfinite(max.real()) || min.real() > max.real()) {
    refuse("min is {} and max {}, but they must be finite and in order", min.real(), max.real());
  }
  const Value x = flatten(g.load(self, kSingleOrHalf.contains(self.dtype()) ? DType::kF32 : DType::kF64));
  Value low = g.constant(min.real(), x.dtype());
  Value high = g.constant(max.real(), x.dtype());
  if (min.real() == max.real()) {
    low = checked(amin(x, 0), isFinite(x), FOOTHILL_REQUIREMENT_FINITE);
    high = amax(x, 0);
    const Value margin = cast(equal(low, high), x.dtype());
    low = low - margin;
    high = high + margin;
  }
  const Value inside = (x >= low) & (x <= high);
  const Value place = (x - low) * bins / (high - low);
  const Value bin = clamp(cast(where(inside & isFinite(place), place, 0), DType::kI64), 0, bins - 1);
  g.store(totalsByBin(bin, cast(inside, DType::kI64), bins), out);
}

}  // namespace foothill::ops
