#include <vector>

#include "math/axis.h"
#include "math/indexed.h"
#include "ops/common/elements.h"
#include "ops/common/scalars.h"

namespace foothill::ops {
namespace {

constexpr Rules kFillingSlices{
    kExact,
    {rule::dtypes(
         "self",
         {.any = kNumbers, .ascend910B = kSingleOrHalf | kIndices | DTypeSet{DType::kBool}, .ascend950 = kCoreReals}),
     rule::sameDType("self out"), rule::dtypes("value", {.any = kNumbers, .chips = kReals})}};

struct SliceFill {
  SliceFill(Graph& g, Input self, int64_t dim, ScalarInput value, Output out)
      : x(atLeastRank1(elementsOf(g, self))), axis(require::axisOf(self, "dim", dim)) {
    require::realUnlessComplex(value, self);
    require::sameShape(out, self);
    fill = fillValue(g, value, self.dtype());
    target = atLeastRank1(g.target(out));
  }

  void store(Value places, Value updates) const {
    x.graph->store(updateAlong(x, axis, places, updates, FOOTHILL_REDUCE_REPLACE, NegativeIndices::kWrap), target);
  }

  Value x;
  int axis;
  Value fill;
  Value target;
};

}  // namespace

extern constexpr Rules aclnnIndexFillTensorRules = kFillingSlices;
void aclnnIndexFillTensor(Graph& g, Input self, int64_t dim, IntArray index, ScalarInput value, Output out) {
  const SliceFill job(g, self, dim, value, out);
  const int64_t extent = job.x.extent(job.axis);
  std::vector<Value> runs;
  for (size_t first = 0, end = 0; first < index.size(); first = end) {
    do {
      require::within("an entry of index", index[end], -extent, extent - 1);
    } while (++end < index.size() && index[end] == index[end - 1] + 1);
    runs.push_back(iota(g, static_cast<int64_t>(end - first)) + index[first]);
  }
  job.store(runs.empty() ? iota(g, 0) : concat(runs, 0), job.fill);
}

void aclnnInplaceIndexFillTensor(Graph& g, Output selfRef, int64_t dim, IntArray index, ScalarInput value) {
  aclnnIndexFillTensor(g, selfRef, dim, index, value, selfRef);
}

extern constexpr Rules aclnnIndexFillRules{
    kExact, {rule::like(kFillingSlices), rule::dtypes("index", kIndices), rule::ranks("index", 0, 1)}};
// The vendor skips an index that is out of range. Here it repeats a good one, or else rewrites the first slice.
void aclnnIndexFill(Graph& g, Input self, int64_t dim, Input index, ScalarInput value, Output out) {
  const SliceFill job(g, self, dim, value, out);
  const Value places = flatten(g.load(index, DType::kI64));
  if (self.empty() || index.empty()) return g.store(job.x, job.target);

  const int64_t extent = job.x.extent(job.axis);
  const Value good = (places >= -extent) & (places < extent);
  const Value anyGood = amax(good, 0);
  const Value substitute = where(anyGood, amax(where(good, places, -extent), 0), 0);
  job.store(where(good, places, substitute), where(anyGood, job.fill, slice(job.x, job.axis, 0, 1)));
}

void aclnnInplaceIndexFill(Graph& g, Output selfRef, int64_t dim, Input index, ScalarInput value) {
  aclnnIndexFill(g, selfRef, dim, index, value, selfRef);
}

}  // namespace foothill::ops
