#include "kernels/cpu/pointwise/adam.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "backends/cpu/loop/threads.h"
#include "backends/cpu/nodes/traits.h"

namespace foothill::backends::cpu {
namespace {

const char* runAdamStep(const Job& job) {
  using Node = node::AdamStep;
  constexpr int64_t kBytesPerElement = 28;
  const auto in = job.inputs;
  const auto number = [&](int position) {
    float value = 0;
    std::memcpy(&value, in[position].data, sizeof value);
    return value;
  };
  const float beta1 = number(Node::beta1), beta2 = number(Node::beta2), lr = number(Node::lr);
  const auto correction = [&](double beta) {
    return static_cast<float>(1 - std::pow(beta, number(Node::steps) + 1.0));
  };
  const AdamUpdate update{.dtype = in[Node::x].dtype,
                          .x = in[Node::x].data,
                          .m = in[Node::m].data,
                          .v = in[Node::v].data,
                          .grad = in[Node::grad].data,
                          .nextX = job.outputs[0].data,
                          .nextM = job.outputs[1].data,
                          .nextV = job.outputs[2].data,
                          .sign = job.attributes[Node::maximize] != 0 ? -1.0F : 1.0F,
                          .share1 = 1 - beta1,
                          .beta2 = beta2,
                          .share2 = 1 - beta2,
                          .correction2 = correction(beta2),
                          .eps = number(Node::eps),
                          .kept = 1 - lr * number(Node::decay),
                          .rate = -lr / correction(beta1)};
  const int64_t count = elementCount(in[Node::x].shape);
  forRanges(divideUp(count, kCacheLine), saturatedProduct(count, kBytesPerElement), [&](int64_t begin, int64_t end) {
    updateByAdam(update, begin * kCacheLine, std::min(end * kCacheLine, count));
  });
  return "one pass";
}

bool areDense(const Job& job) {
  return std::ranges::all_of(job.inputs, [](const View& view) { return isContiguous(view.shape, view.strides); });
}

}  // namespace

const NodeTraits traits::kAdamStep{.run = runAdamStep, .accepts = areDense, .inPlaceInput = NodeTraits::kEvery};

}  // namespace foothill::backends::cpu
