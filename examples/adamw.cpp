// Twenty steps of AdamW, in the eight calls that torch_npu makes for each, checked against the formula in doubles.
#include <aclnnop/aclnn_add.h>
#include <aclnnop/aclnn_addcdiv.h>
#include <aclnnop/aclnn_addcmul.h>
#include <aclnnop/aclnn_div.h>
#include <aclnnop/aclnn_lerp_scalar.h>
#include <aclnnop/aclnn_mul.h>
#include <aclnnop/aclnn_sqrt.h>
#include <aclnnop/aclnn_zero.h>

#include <cmath>

#include "example.h"

using namespace example;

namespace {

constexpr int64_t kParameters = 1000;
constexpr int kSteps = 20;
constexpr double kRate = 0.01;
constexpr double kBeta1 = 0.9;
constexpr double kBeta2 = 0.999;
constexpr double kEpsilon = 1e-8;
constexpr double kDecay = 0.1;

// The initial parameters at step 0, and then each step's gradient.
std::vector<float> wave(int step) {
  std::vector<float> values(kParameters);
  for (size_t i = 0; i < values.size(); ++i)
    values[i] = std::sin(0.37F * static_cast<float>(i) + 0.2F * static_cast<float>(step));
  return values;
}

std::vector<float> trainOnDevice() {
  Device device;
  const Tensor<float> parameters(device, ACL_FLOAT, {kParameters}, wave(0));
  const Tensor<float> mean(device, ACL_FLOAT, {kParameters});
  const Tensor<float> variance(device, ACL_FLOAT, {kParameters});
  const Tensor<float> denominator(device, ACL_FLOAT, {kParameters});
  device.run(aclnnInplaceZeroGetWorkspaceSize, aclnnInplaceZero, mean);
  device.run(aclnnInplaceZeroGetWorkspaceSize, aclnnInplaceZero, variance);

  for (int step = 1; step <= kSteps; ++step) {
    const Tensor<float> gradient(device, ACL_FLOAT, {kParameters}, wave(step));
    const Scalar correction(std::sqrt(1 - std::pow(kBeta2, step)));
    const Scalar stepSize(-kRate / (1 - std::pow(kBeta1, step)));
    device.run(aclnnInplaceMulsGetWorkspaceSize, aclnnInplaceMuls, parameters, Scalar(1 - kRate * kDecay));
    device.run(aclnnInplaceLerpsGetWorkspaceSize, aclnnInplaceLerps, mean, gradient, Scalar(1 - kBeta1));
    device.run(aclnnInplaceMulsGetWorkspaceSize, aclnnInplaceMuls, variance, Scalar(kBeta2));
    device.run(aclnnInplaceAddcmulGetWorkspaceSize, aclnnInplaceAddcmul, variance, gradient, gradient,
               Scalar(1 - kBeta2));
    device.run(aclnnSqrtGetWorkspaceSize, aclnnSqrt, variance, denominator);
    device.run(aclnnDivsGetWorkspaceSize, aclnnDivs, denominator, correction, denominator);
    device.run(aclnnInplaceAddsGetWorkspaceSize, aclnnInplaceAdds, denominator, Scalar(kEpsilon), Scalar(1));
    device.run(aclnnInplaceAddcdivGetWorkspaceSize, aclnnInplaceAddcdiv, parameters, mean, denominator, stepSize);
  }
  return parameters.read();
}

std::vector<double> trainOnHost() {
  const std::vector<float> initial = wave(0);
  std::vector<double> parameters(initial.begin(), initial.end());
  std::vector<double> mean(kParameters);
  std::vector<double> variance(kParameters);
  for (int step = 1; step <= kSteps; ++step) {
    const std::vector<float> gradients = wave(step);
    for (size_t i = 0; i < parameters.size(); ++i) {
      const double gradient = gradients[i];
      mean[i] = kBeta1 * mean[i] + (1 - kBeta1) * gradient;
      variance[i] = kBeta2 * variance[i] + (1 - kBeta2) * gradient * gradient;
      const double spread = std::sqrt(variance[i] / (1 - std::pow(kBeta2, step))) + kEpsilon;
      parameters[i] -= kRate * (mean[i] / (1 - std::pow(kBeta1, step)) / spread + kDecay * parameters[i]);
    }
  }
  return parameters;
}

}  // namespace

int main() {
  // Each step rounds a parameter near 1 twice, by up to 6e-8.
  constexpr double kTolerance = 3e-6;
  const std::vector<float> result = trainOnDevice();
  const std::vector<double> expected = trainOnHost();
  double error = 0;
  for (size_t i = 0; i < result.size(); ++i) error = largerError(error, result[i] - expected[i]);
  std::printf("AdamW: after %d steps, the largest error is %.1e (limit %.0e)\n", kSteps, error, kTolerance);
  return error <= kTolerance ? EXIT_SUCCESS : EXIT_FAILURE;
}
