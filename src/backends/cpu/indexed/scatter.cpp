#include "backends/cpu/indexed/index_check.h"
#include "backends/cpu/indexed/scatter_job.h"
#include "backends/cpu/map.h"
#include "backends/cpu/traits.h"

namespace foothill::backends::cpu {
namespace {

// If self is the target, the work is in proportion to the updates.
const char* scatterElements(const Job& node) {
  const View& target = node.outputs[0];
  const View& index = node.inputs[1];
  const int axis = node.axis(0);
  const auto reduce = static_cast<FoothillReduce>(node.attributes[1]);
  if (!isEmpty(index.shape)) checkIndices(index, IndexRange::into(target.shape[axis], node.attributes[2] != 0));
  if (!node.inputs[0].sameAs(target)) copy(target, node.inputs[0]);
  if (isEmpty(index.shape)) return "nothing to scatter";
  return scatterChecked({target, index, node.inputs[2], axis}, reduce);
}

}  // namespace

const char* scatterChecked(const IndexedOperands& operands, FoothillReduce reduce) {
  const ScatterJob job(operands, reduce);
  const int64_t updateStep = job.across.steps[ScatterJob::kValues];
  const bool byRows =
      reduce <= FOOTHILL_REDUCE_MUL && job.isRow(job.across) && (updateStep == 0 || updateStep == job.table.size());
  return byRows ? scatterRows(job) : scatterStrips(job);
}

const NodeTraits traits::kScatterElements{.run = scatterElements, .writesAnyView = true, .inPlaceInput = 0};

}  // namespace foothill::backends::cpu
