#include <aclnnop/aclnn_add.h>
#include <aclnnop/aclnn_addcdiv.h>
#include <aclnnop/aclnn_addcmul.h>
#include <aclnnop/aclnn_div.h>
#include <aclnnop/aclnn_lerp_scalar.h>
#include <aclnnop/aclnn_mul.h>
#include <aclnnop/aclnn_sqrt.h>

#include <cmath>

#include "tests/oracle/oracle.h"
#include "tests/oracle/pytorch/optimiser.h"

namespace foothill::test {
namespace {

// The calls that torch_npu makes for one step of torch.optim.AdamW.
TEST(AdamWOracle, TwentyStepsAgreeWithTorchsOptimiser) {
  constexpr pytorch::AdamWSettings kAdamW{.rate = 1e-2, .beta1 = 0.9, .beta2 = 0.999, .epsilon = 1e-8, .decay = 0.1};
  const Shape shape{37, 301};
  Generator random(1);
  const HostTensor start = uniform(random, kF32, shape, -1, 1);
  const DeviceTensor parameters = upload(start);
  const DeviceTensor mean = upload(full(kF32, shape, 0));
  const DeviceTensor meanSquare = upload(full(kF32, shape, 0));
  const DeviceTensor root = upload(blank(kF32, shape));
  const DeviceTensor denominator = upload(blank(kF32, shape));

  std::vector<std::vector<float>> gradients;
  for (int step = 1; step <= 20; ++step) {
    const HostTensor gradient = uniform(random, kF32, shape, -2, 3);
    gradients.push_back(gradient.as<float>());
    run(OP(InplaceMuls), {parameters, 1 - kAdamW.rate * kAdamW.decay});
    run(OP(InplaceLerps), {mean, gradient, 1 - kAdamW.beta1});
    run(OP(InplaceMuls), {meanSquare, kAdamW.beta2});
    run(OP(InplaceAddcmul), {meanSquare, gradient, gradient, 1 - kAdamW.beta2});
    run(OP(Sqrt), {meanSquare, root});
    run(OP(Divs), {root, std::sqrt(1 - std::pow(kAdamW.beta2, step)), denominator});
    run(OP(InplaceAdds), {denominator, kAdamW.epsilon, int64_t{1}});
    run(OP(InplaceAddcdiv), {parameters, mean, denominator, -kAdamW.rate / (1 - std::pow(kAdamW.beta1, step))});
  }
  const std::vector<float> want = pytorch::optimiseWithAdamW(kAdamW, start.as<float>(), gradients);
  expectWithin(8, parameters.download(), fromBits(kF32, want).reshaped(shape));
}

}  // namespace
}  // namespace foothill::test
