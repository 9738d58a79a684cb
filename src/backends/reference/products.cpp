#include "kernels/reference/products.h"

#include "backends/reference/nodes.h"
#include "kernels/reference/factorize.h"

namespace foothill::backends {
namespace {

void factorizeEach(FoothillOp op, const ReferenceJob& job) {
  const Dims shape = job.outputs[0].shape();
  reference::forEachPosition(shape.part(0, shape.size() - 2), [&](const reference::Position& batch) {
    reference::factorize(op, job.inputs, job.outputs, job.attributes, batch);
  });
}

}  // namespace

void runMatmul(const ReferenceJob& job) {
  reference::matmul(job.inputs[0], job.inputs[1], job.optional(node::Matmul::bias), job.outputs[0]);
}

void runSolveLower(const ReferenceJob& job) { factorizeEach(FOOTHILL_OP_SOLVE_LOWER, job); }
void runLu(const ReferenceJob& job) { factorizeEach(FOOTHILL_OP_LU, job); }
void runCholesky(const ReferenceJob& job) { factorizeEach(FOOTHILL_OP_CHOLESKY, job); }
void runQr(const ReferenceJob& job) { factorizeEach(FOOTHILL_OP_QR, job); }
void runSvd(const ReferenceJob& job) { factorizeEach(FOOTHILL_OP_SVD, job); }

}  // namespace foothill::backends
