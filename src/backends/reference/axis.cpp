#include "kernels/reference/axis.h"

#include "backends/reference/nodes.h"

namespace foothill::backends {
namespace {

FoothillReduction reductionOf(const ReferenceJob& job) {
  return static_cast<FoothillReduction>(job.attributes[node::Reduce::reduction]);
}

}  // namespace

void runReduce(const ReferenceJob& job) {
  reference::reduce(reductionOf(job), job.inputs[0], Axes{static_cast<uint32_t>(job.attributes[node::Reduce::axes])},
                    job.outputs[0]);
}

void runArgReduce(const ReferenceJob& job) {
  reference::argReduce(reductionOf(job), job.inputs[0], job.axis(node::ArgReduce::axis), job.outputs[0],
                       job.outputs[1]);
}

void runScan(const ReferenceJob& job) {
  reference::scan(reductionOf(job), job.inputs[0], job.axis(node::Scan::axis), job.outputs[0]);
}

void runSort(const ReferenceJob& job) {
  reference::sort(job.inputs[0], job.axis(node::Sort::axis), job.attributes[node::Sort::descending] != 0,
                  job.outputs[0], job.outputs[1]);
}

void runCompact(const ReferenceJob& job) { reference::compact(job.inputs[0], job.outputs[0], job.outputs[1]); }

}  // namespace foothill::backends
