#include <algorithm>
#include <array>

#include "backends/cpu/loop/threads.h"
#include "backends/cpu/nodes/traits.h"
#include "kernels/cpu/norm/softmax_gradient.h"

namespace foothill::backends::cpu {
namespace {

std::array<View, 3> softmaxOperands(const Job& job) {
  return {job.outputs[0], job.inputs[node::SoftmaxGradient::grad], job.inputs[node::SoftmaxGradient::y]};
}

bool hasConsecutiveLines(const Job& job) {
  return std::ranges::all_of(softmaxOperands(job), [](const View& view) {
    const int last = view.shape.size() - 1;
    return view.shape[last] >= kShortestSoftmaxGradient && view.strides[last] == 1;
  });
}

const char* runSoftmaxGradient(const Job& job) {
  const auto [out, grad, y] = softmaxOperands(job);
  const auto kernel = softmaxGradientKernel(out.dtype, job.attributes[node::SoftmaxGradient::logarithm] != 0);
  Nest nest(out.shape, softmaxOperands(job));
  const int64_t length = nest.take(0).extent;
  nest.orderBy(0);
  std::byte* const first[] = {out.data, grad.data, y.data};
  forRanges(nest.count(), saturatedProduct(elementCount(out.shape), 12), [&](int64_t begin, int64_t end) {
    for (Cursor line(nest, begin); begin < end; ++begin, line.advance()) {
      kernel(first[1] + line.offset(1), first[2] + line.offset(2), first[0] + line.offset(0), length);
    }
  });
  return "gradient of lines";
}

}  // namespace

const NodeTraits traits::kSoftmaxGradient{
    .run = runSoftmaxGradient, .accepts = hasConsecutiveLines, .writesAnyView = true};

}  // namespace foothill::backends::cpu
