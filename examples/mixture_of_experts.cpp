// Sends each token to two of three experts and sums their weighted answers. An expert here scales each channel.
#include <aclnnop/aclnn_index_add.h>
#include <aclnnop/aclnn_index_select.h>
#include <aclnnop/aclnn_mul.h>

#include "example.h"

using namespace example;

int main() {
  constexpr int64_t kTokens = 4;
  constexpr int64_t kChannels = 2;
  constexpr int64_t kTokenAxis = 0;
  const struct {
    std::vector<float> gains;
    std::vector<int64_t> tokens;
    std::vector<float> weights;  // the router's; those of one token sum to 1
  } experts[] = {
      {{2, 4}, {0, 1, 3}, {0.5F, 0.25F, 0.75F}},
      {{8, 0}, {2, 0}, {0.5F, 0.5F}},
      {{-4, 12}, {3, 2, 1}, {0.25F, 0.5F, 0.75F}},
  };

  Device device;
  const Tensor<float> input(device, ACL_FLOAT, {kTokens, kChannels}, {1, 2, 3, 4, 5, 6, 7, 8});
  const Tensor<float> output(device, ACL_FLOAT, {kTokens, kChannels}, std::vector<float>(kTokens * kChannels));
  for (const auto& expert : experts) {
    const auto count = static_cast<int64_t>(expert.tokens.size());
    const Tensor<int64_t> tokens(device, ACL_INT64, {count}, expert.tokens);
    const Tensor<float> weights(device, ACL_FLOAT, {count, 1}, expert.weights);
    const Tensor<float> gains(device, ACL_FLOAT, {kChannels}, expert.gains);
    const Tensor<float> batch(device, ACL_FLOAT, {count, kChannels});

    device.run(aclnnIndexSelectGetWorkspaceSize, aclnnIndexSelect, input, kTokenAxis, tokens, batch);
    device.run(aclnnInplaceMulGetWorkspaceSize, aclnnInplaceMul, batch, gains);
    device.run(aclnnInplaceMulGetWorkspaceSize, aclnnInplaceMul, batch, weights);
    device.run(aclnnIndexAddGetWorkspaceSize, aclnnIndexAdd, output, kTokenAxis, tokens, batch, Scalar(1), output);
  }
  // The first is 1 * (0.5 * 2 + 0.5 * 8).
  return report("Mixture of experts", output.read(), {5, 4, -7.5F, 40, 10, 36, 3.5F, 48});
}
