#include <bit>

#include "math/indexed.h"
#include "ops/common/reduction.h"

namespace foothill::ops {
namespace {

// For each of a row of `values`, how many of the same row of `sorted` come before it. All are bisected at once.
Value placesAmong(Value sorted, Value values, bool right) {
  const int64_t length = sorted.extent(1);
  Value before = full(*values.graph, values.shape(), 0, DType::kI64);
  for (auto step = static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(length))); step > 0; step /= 2) {
    const Value further = minimum(before + step, length);
    const Value probe = gather(sorted, 1, further - 1);
    before = where((right ? probe <= values : probe < values) | isNaN(values), further, before);
  }
  return before;
}

void storePlacesAmong(Graph& g, Input sequence, Value values, bool outInt32, bool right, OptionalInput sorter,
                      Output out) {
  require::rankIn(sequence, 1);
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
    require::dtypeIn({DType::kI64}, sorter);
    require::sameShape(sorter, sequence);
    sorted = gather(sorted, last, g.load(sorter));
  }
  if (out.empty()) return;
  const int64_t rows = elementCount(batch);
  const Value places = placesAmong(reshape(sorted, Shape{rows, sequence.shape()[last]}),
                                   reshape(values, Shape{rows, values.count() / rows}), right);
  g.store(reshape(places, out.shape()), out);
}

// The tensor and the scalar in their common dtype, compared.
Value equalToScalar(Graph& g, Input tensor, ScalarInput scalar, Output out) {
  require::dtypeIn(kNumbers, tensor, scalar);
  require::dtypeIn({DType::kBool}, out);
  const DType common = require::promotable(tensor, scalar);
  return equal(g.load(tensor, common), g.constant(scalar, common));
}

}  // namespace

void aclnnSearchSorted(Graph& g, Input sortedSequence, Input self, bool outInt32, bool right, OptionalInput sorter,
                       Output out) {
  require::dtypeIn(kCoreReals, sortedSequence, self);
  storePlacesAmong(g, sortedSequence, g.load(self, require::promotable(sortedSequence, self)), outInt32, right, sorter,
                   out);
}

void aclnnSearchSorteds(Graph& g, Input sortedSequence, ScalarInput self, bool outInt32, bool right,
                        OptionalInput sorter, Output out) {
  require::dtypeIn(kCoreReals, sortedSequence, self);
  require::rankIs(sortedSequence, 1);
  const Value value = g.constant(self, require::promotable(sortedSequence, self));
  storePlacesAmong(g, sortedSequence, out.rank() == 1 ? unsqueeze(value, 0) : value, outInt32, right, sorter, out);
}

void aclnnBucketize(Graph& g, Input self, Input boundaries, bool outInt32, bool right, Output out) {
  require::rankIs(boundaries, 1);
  aclnnSearchSorted(g, boundaries, self, outInt32, right, {}, out);
}

void aclnnIsInScalarTensor(Graph& g, ScalarInput element, Input testElements, bool /*assumeUnique*/, bool invert,
                           Output out) {
  const Reduction over(testElements);
  const Value found = amax(equalToScalar(g, testElements, element, out), over.axes());
  over.store(invert ? ~found : found, out);
}

void aclnnIsInTensorScalar(Graph& g, Input element, ScalarInput testElement, bool /*assumeUnique*/, bool invert,
                           Output out) {
  require::sameShape(out, element);
  const Value found = equalToScalar(g, element, testElement, out);
  g.store(invert ? ~found : found, out);
}

}  // namespace foothill::ops
