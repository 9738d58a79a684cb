#pragma once

#include <vector>

namespace foothill::test::pytorch {

struct AdamWSettings {
  double rate;
  double beta1;
  double beta2;
  double epsilon;
  double decay;
};

// The parameters after one step of torch::optim::AdamW for each gradient.
std::vector<float> optimiseWithAdamW(const AdamWSettings& settings, std::vector<float> parameters,
                                     std::vector<std::vector<float>> gradients);

}  // namespace foothill::test::pytorch
