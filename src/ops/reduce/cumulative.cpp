#include <algorithm>

#include "ops/common/reduction.h"

namespace foothill::ops {
namespace {

constexpr Rules kRunningExtreme{kExact,
                                {rule::dtypes("self valuesOut", kCoreReals), rule::dtypes("indicesOut", kIndices)}};

int cumulativeAxis(Input self, int64_t dim, Output out) {
  require::sameShape(out, self);
  return require::axisOf(self, "dim", dim);
}

void storeRunningExtreme(Graph& g, FoothillReduction which, Input self, int64_t dim, Output values, Output indices) {
  require::sameShape(indices, self);
  const int axis = cumulativeAxis(self, dim, values);
  const Ranked leading = runningExtreme(which, atLeastRank1(g.load(self)), axis);
  g.store(reshape(leading.values, self.shape()), values);
  g.store(reshape(leading.indices, self.shape()), indices);
}

}  // namespace

extern constexpr Rules aclnnCumsumRules{
    kAccumulated,
    {rule::dtypes("self", {.any = kNumbers, .chips = kCore}),
     rule::dtypes("out", {.any = kNumbers, .chips = kCore - DTypeSet{DType::kBool}}), rule::sameDType("out dtype")}};
void aclnnCumsum(Graph& g, Input self, int64_t dim, DType dtype, Output out) {
  const int axis = cumulativeAxis(self, dim, out);
  g.store(scan(FOOTHILL_REDUCTION_SUM, g.load(self, dtype), axis), out);
}

extern constexpr Rules aclnnCumsumV2Rules{kAccumulated, {rule::dtypes("self", kNumbers), rule::sameDType("self out")}};
void aclnnCumsumV2(Graph& g, Input self, int64_t dim, bool exclusive, bool reverse, Output out) {
  const int axis = cumulativeAxis(self, dim, out);
  const auto turned = [&](Value x) { return reverse ? flip(x, axis) : x; };
  Value terms = turned(atLeastRank1(g.load(self)));
  if (exclusive && !self.empty()) {
    const Value zero = full(g, reduced(terms.shape(), Axes::only(axis), true), 0, terms.dtype());
    terms = concat({zero, slice(terms, axis, 0, terms.extent(axis) - 1)}, axis);
  }
  g.store(reshape(turned(scan(FOOTHILL_REDUCTION_SUM, terms, axis)), out.shape()), out);
}

extern constexpr Rules aclnnCumprodRules{
    kAccumulated,
    {rule::dtypes("input out", {.any = kNumbers, .chips = kReals - DTypeSet{DType::kBool}}),
     rule::dtypes("dim", kIntegers)}};
void aclnnCumprod(Graph& g, Input input, ScalarInput dim, DType dtype, Output out) {
  const int axis = cumulativeAxis(input, static_cast<int64_t>(std::clamp(dim.real(), -0x1p62, 0x1p62)), out);
  if (dtype == DType::kUndefined) dtype = input.dtype();
  if (dtype != out.dtype()) refuse("dtype is {}, but must be that of {}, {}", dtype, out.name(), out.dtype());
  g.store(scan(FOOTHILL_REDUCTION_PRODUCT, g.load(input, out.dtype()), axis), out);
}

void aclnnInplaceCumprod(Graph& g, Output input, ScalarInput dim) { aclnnCumprod(g, input, dim, input.dtype(), input); }

extern constexpr Rules aclnnCummaxRules = kRunningExtreme;
void aclnnCummax(Graph& g, Input self, int64_t dim, Output valuesOut, Output indicesOut) {
  storeRunningExtreme(g, FOOTHILL_REDUCTION_MAX, self, dim, valuesOut, indicesOut);
}

extern constexpr Rules aclnnCumminRules = kRunningExtreme;
void aclnnCummin(Graph& g, Input self, int64_t dim, Output valuesOut, Output indicesOut) {
  storeRunningExtreme(g, FOOTHILL_REDUCTION_MIN, self, dim, valuesOut, indicesOut);
}

}  // namespace foothill::ops
