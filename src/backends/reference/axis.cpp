#include "kernels/reference/axis.h"

#include "backends/reference/nodes.h"

namespace foothill::backends {
namespace {

FoothillReduction reductionOf(const ReferenceJob& job) { return static_cast<FoothillReduction>(job.attributes[0]); }

}  // namespace

void runReduce(const ReferenceJob& job) {
  reference::reduce(reductionOf(job), job.inputs[0], Axes{static_cast<uint32_t>(job.attributes[1])}, job.outputs[0]);
}

void runArgReduce(const ReferenceJob& job) {
  reference::argReduce(reductionOf(job), job.inputs[0], job.axis(1), job.outputs[0], job.outputs[1]);
}

void runScan(const ReferenceJob& job) { reference::scan(reductionOf(job), job.inputs[0], job.axis(1), job.outputs[0]); }

void runSort(const ReferenceJob& job) {
  reference::sort(job.inputs[0], job.axis(0), job.attributes[1] != 0, job.outputs[0], job.outputs[1]);
}

void runCompact(const ReferenceJob& job) { reference::compact(job.inputs[0], job.outputs[0], job.outputs[1]); }

}  // namespace foothill::backends
