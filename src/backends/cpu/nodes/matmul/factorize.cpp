// No model spends its time in factorisations, so these run the reference kernels, with the matrices shared out.
#include "kernels/reference/factorize.h"

#include <algorithm>
#include <vector>

#include "backends/cpu/loop/threads.h"
#include "backends/cpu/nodes/traits.h"

namespace foothill::backends::cpu {
namespace {

std::vector<reference::Tensor> asReferenceTensors(std::span<const View> views) {
  std::vector<reference::Tensor> tensors;
  for (const View& view : views) tensors.emplace_back(view.dtype, view.shape, view.strides, view.data);
  return tensors;
}

template <FoothillOp kOp>
const char* runFactorization(const Job& job) {
  constexpr int64_t kBytesPerStep = 16;
  const auto inputs = asReferenceTensors(job.inputs);
  const auto outputs = asReferenceTensors(job.outputs);
  const Dims shape = job.outputs[0].shape;
  const Dims batch = shape.part(0, shape.size() - 2);
  const int64_t bytes = saturatedProduct(elementCount(shape), kBytesPerStep * shape[batch.size()]);
  forRanges(elementCount(batch), bytes, [&](int64_t begin, int64_t end) {
    for (int64_t item = begin; item < end; ++item) {
      reference::factorize(kOp, inputs, outputs, job.attributes, reference::positionOf(item, batch));
    }
  });
  return "plain";
}

}  // namespace

const NodeTraits traits::kSolveLower{.run = runFactorization<FOOTHILL_OP_SOLVE_LOWER>, .writesAnyView = true};
const NodeTraits traits::kLu{.run = runFactorization<FOOTHILL_OP_LU>, .writesAnyView = true};
const NodeTraits traits::kCholesky{.run = runFactorization<FOOTHILL_OP_CHOLESKY>, .writesAnyView = true};
const NodeTraits traits::kQr{.run = runFactorization<FOOTHILL_OP_QR>, .writesAnyView = true};
const NodeTraits traits::kSvd{.run = runFactorization<FOOTHILL_OP_SVD>, .writesAnyView = true};

}  // namespace foothill::backends::cpu
