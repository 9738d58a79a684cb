#include "kernels/reference/convolution.h"

#include "backends/reference/nodes.h"

namespace foothill::backends {

void runConvolution(const ReferenceJob& job) {
  const reference::Tensor* bias = job.optional(node::Convolution::bias);
  reference::convolve(job.inputs[0], job.inputs[1], bias, job.attributes, job.outputs[0]);
}

}  // namespace foothill::backends
