#include "math/bisection.h"
#include "math/indexed.h"
#include "ops/common/reduction.h"

namespace foothill::ops {
namespace {

constexpr ChipDTypes kSearched{.any = kCoreReals, .chips = kCoreReals - DTypeSet{DType::kBool, DType::kBF16}};
constexpr Rules kSearchPlaces{kExact, {rule::dtypes("sorter", DTypeSet{DType::kI64}), rule::dtypes("out", kIndices)}};
constexpr Rules kMembership{
    kExact,
    {rule::dtypes("@inputs", {.any = kNumbers, .chips = kNumbers - DTypeSet{DType::kU32, DType::kU64}}),
     rule::dtypes("@scalars", kNumbers), rule::dtypes("out", DTypeSet{DType::kBool})}};

void storePlacesAmong(Graph& g, Input sequence, Value values, bool outInt32, bool right, OptionalInput sorter,
                      Output out) {
  require::dtypeIn({outInt32 ? DType::kI32 : DType::kI64}, out);
  require::shapeIs(out, values.shape());
  const int last = sequence.rank() - 1;
  const Dims batch = sequence.shape().part(0, last);
  if (last > 0 && (values.rank() != sequence.rank() || values.shape().part(0, last) != batch)) {
    refuse("self has shape {}, but must agree with {}, {}, on all axes but the last", values.shape(), sequence.name(),
           sequence.shape());
  }
  Value sorted = g.load(sequence, values.dtype());
  if (sorter) {
    require::sameShape(sorter, sequence);
    sorted = gather(sorted, last, g.load(sorter));
  }
  if (out.empty()) return;
  const int64_t rows = elementCount(batch);
  const Value places = placesAmong(reshape(sorted, Shape{rows, sequence.shape()[last]}),
                                   reshape(values, Shape{rows, values.count() / rows}),
                                   right ? AmongEquals::kLast : AmongEquals::kFirst);
  g.store(reshape(places, out.shape()), out);
}

// The dtype in which the two are compared. A whole number that the tensor's integers cannot hold must not wrap.
DType comparedAs(Input tensor, ScalarInput scalar) {
  const DType common = require::promotable(tensor, scalar);
  return isInteger(common) && scalar.to(common).real() != scalar.real() ? DType::kF64 : common;
}

// The tensor and the scalar in their common dtype, compared.
Value equalToScalar(Graph& g, Input tensor, ScalarInput scalar) {
  const DType common = comparedAs(tensor, scalar);
  return equal(g.load(tensor, common), g.constant(scalar, common));
}

}  // namespace

extern constexpr Rules aclnnSearchSortedRules{kExact,
                                              {rule::dtypes("sortedSequence self", kSearched),
                                               rule::like(kSearchPlaces), rule::ranks("sortedSequence", 1, kMaxRank)}};
void aclnnSearchSorted(Graph& g, Input sortedSequence, Input self, bool outInt32, bool right, OptionalInput sorter,
                       Output out) {
  storePlacesAmong(g, sortedSequence, g.load(self, require::promotable(sortedSequence, self)), outInt32, right, sorter,
                   out);
}

extern constexpr Rules aclnnSearchSortedsRules{
    kExact,
    {rule::dtypes("sortedSequence", kSearched), rule::dtypes("self", kCoreReals), rule::like(kSearchPlaces),
     rule::rank("sortedSequence", 1)}};
void aclnnSearchSorteds(Graph& g, Input sortedSequence, ScalarInput self, bool outInt32, bool right,
                        OptionalInput sorter, Output out) {
  const Value value = g.constant(self, comparedAs(sortedSequence, self));
  storePlacesAmong(g, sortedSequence, out.rank() == 1 ? unsqueeze(value, 0) : value, outInt32, right, sorter, out);
}

extern constexpr Rules aclnnBucketizeRules{
    kExact,
    {rule::dtypes("self boundaries", {.any = kCoreReals, .chips = kCoreReals - DTypeSet{DType::kBool, DType::kF64}}),
     rule::like(kSearchPlaces), rule::rank("boundaries", 1)}};
void aclnnBucketize(Graph& g, Input self, Input boundaries, bool outInt32, bool right, Output out) {
  aclnnSearchSorted(g, boundaries, self, outInt32, right, {}, out);
}

extern constexpr Rules aclnnIsInScalarTensorRules = kMembership;
void aclnnIsInScalarTensor(Graph& g, ScalarInput element, Input testElements, bool /*assumeUnique*/, bool invert,
                           Output out) {
  const Reduction over(testElements);
  const Value found = amax(equalToScalar(g, testElements, element), over.axes());
  over.store(invert ? ~found : found, out);
}

extern constexpr Rules aclnnIsInTensorScalarRules = kMembership;
void aclnnIsInTensorScalar(Graph& g, Input element, ScalarInput testElement, bool /*assumeUnique*/, bool invert,
                           Output out) {
  require::sameShape(out, element);
  const Value found = equalToScalar(g, element, testElement);
  g.store(invert ? ~found : found, out);
}

}  // namespace foothill::ops
