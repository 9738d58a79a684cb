#include "backends/cpu/loop/map.h"
#include "backends/cpu/nodes/indexed/index_check.h"
#include "backends/cpu/nodes/indexed/scatter_job.h"
#include "backends/cpu/nodes/traits.h"

namespace foothill::backends::cpu {
namespace {

// If self is the target, the work is in proportion to the updates.
const char* scatterElements(const Job& job) {
  const View& target = job.outputs[0];
  const View& index = job.inputs[node::ScatterElements::index];
  const int axis = job.axis(node::ScatterElements::axis);
  const auto reduce = static_cast<FoothillReduce>(job.attributes[node::ScatterElements::reduce]);
  if (!isEmpty(index.shape))
    checkIndices(index, IndexRange::into(target.shape[axis], job.attributes[node::ScatterElements::wrap] != 0));
  if (!job.inputs[node::ScatterElements::self].sameAs(target)) copy(target, job.inputs[node::ScatterElements::self]);
  if (isEmpty(index.shape)) return "nothing to scatter";
  return scatterChecked({target, index, job.inputs[node::ScatterElements::updates], axis}, reduce);
}

}  // namespace

const char* scatterChecked(const IndexedOperands& operands, FoothillReduce reduce) {
  const ScatterJob job(operands, reduce);
  const int64_t updateStep = job.across.steps[ScatterJob::kValues];
  const bool byRows =
      reduce <= FOOTHILL_REDUCE_MUL && job.isRow(job.across) && (updateStep == 0 || updateStep == job.table.size());
  const bool isShort =
      reduce != FOOTHILL_REDUCE_REPLACE && !job.widens() && job.across.extent < kCombinedRowFromElements;
  return byRows && !isShort ? scatterRows(job) : scatterStrips(job);
}

const NodeTraits traits::kScatterElements{.run = scatterElements, .writesAnyView = true, .inPlaceInput = 0};

}  // namespace foothill::backends::cpu
