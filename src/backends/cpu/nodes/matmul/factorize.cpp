// Each matrix is a task. Eigen takes those of F64 that are large enough to repay it, and the reference kernels the
// rest.
#include "kernels/reference/factorize.h"

#include <algorithm>
#include <atomic>
#include <vector>

#include "backends/cpu/loop/threads.h"
#include "backends/cpu/loop/tuning.h"
#include "backends/cpu/nodes/traits.h"
#include "kernels/cpu/factorize.h"
#include "kernels/cpu/targets.h"

namespace foothill::backends::cpu {
namespace {

std::vector<reference::Tensor> asReferenceTensors(std::span<const View> views) {
  std::vector<reference::Tensor> tensors;
  for (const View& view : views) tensors.emplace_back(view.dtype, view.shape, view.strides, view.data);
  return tensors;
}

std::vector<Doubles> matricesAt(std::span<const View> views, Dims batch, int64_t item) {
  std::vector<Doubles> matrices;
  for (const View& view : views) {
    const int rank = view.shape.size();
    const View leading{view.data, view.dtype, view.shape.part(0, rank - 2), view.strides.part(0, rank - 2)};
    const Nest nest(batch, {&leading, 1});
    const Grid grid{view.data + Cursor(nest, item).offset(0), view.strides[rank - 2] * view.size(),
                    view.strides[rank - 1] * view.size()};
    matrices.push_back({grid, view.shape[rank - 2], view.shape[rank - 1]});
  }
  return matrices;
}

template <FoothillOp kOp, Factorization kByEigen>
const char* runFactorization(const Job& job) {
  constexpr int64_t kBytesPerStep = 16;
  const auto inputs = asReferenceTensors(job.inputs);
  const auto outputs = asReferenceTensors(job.outputs);
  const Dims shape = job.outputs[0].shape;
  const Dims batch = shape.part(0, shape.size() - 2);
  const int64_t bytes = saturatedProduct(elementCount(shape), kBytesPerStep * shape[batch.size()]);
  const Dims given = job.inputs[0].shape;
  static const bool kMayRunEigen = !kFactorizesWithAvx2 || activeIsa() >= Isa::kAvx2;  // asking takes microseconds
  const bool byEigen = kMayRunEigen && job.outputs[0].dtype == DType::kF64 &&
                       std::min(given[given.size() - 2], given[given.size() - 1]) >= kEigenFromSide;
  std::atomic<bool> anyPlain = false;
  forRanges(elementCount(batch), bytes, [&](int64_t begin, int64_t end) {
    for (int64_t item = begin; item < end; ++item) {
      if (byEigen &&
          kByEigen(matricesAt(job.inputs, batch, item), matricesAt(job.outputs, batch, item), job.attributes))
        continue;
      anyPlain.store(true, std::memory_order_relaxed);
      reference::factorize(kOp, inputs, outputs, job.attributes, reference::positionOf(item, batch));
    }
  });
  return anyPlain ? "plain" : "blocked";
}

}  // namespace

const NodeTraits traits::kSolveLower{.run = runFactorization<FOOTHILL_OP_SOLVE_LOWER, solveLower>,
                                     .writesAnyView = true};
const NodeTraits traits::kLu{.run = runFactorization<FOOTHILL_OP_LU, findLu>, .writesAnyView = true};
const NodeTraits traits::kCholesky{.run = runFactorization<FOOTHILL_OP_CHOLESKY, findCholesky>, .writesAnyView = true};
const NodeTraits traits::kQr{.run = runFactorization<FOOTHILL_OP_QR, findQr>, .writesAnyView = true};
const NodeTraits traits::kSvd{.run = runFactorization<FOOTHILL_OP_SVD, findSvd>, .writesAnyView = true};

}  // namespace foothill::backends::cpu
