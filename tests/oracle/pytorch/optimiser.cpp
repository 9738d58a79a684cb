#include "tests/oracle/pytorch/optimiser.h"

#include <torch/optim/adamw.h>

namespace foothill::test::pytorch {

std::vector<float> optimiseWithAdamW(const AdamWSettings& settings, std::vector<float> parameters,
                                     std::vector<std::vector<float>> gradients) {
  const auto count = static_cast<int64_t>(parameters.size());
  torch::Tensor tensor = torch::from_blob(parameters.data(), {count});
  torch::optim::AdamW optimiser(std::vector{tensor}, torch::optim::AdamWOptions(settings.rate)
                                                         .betas({settings.beta1, settings.beta2})
                                                         .eps(settings.epsilon)
                                                         .weight_decay(settings.decay));
  for (std::vector<float>& gradient : gradients) {
    tensor.mutable_grad() = torch::from_blob(gradient.data(), {count});
    optimiser.step();
  }
  return parameters;
}

}  // namespace foothill::test::pytorch
