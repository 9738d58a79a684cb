// Quantises one token for each of two sequences into an INT8 cache: update / scale + zero point, saturated.
#include <aclnnop/aclnn_quant_scatter_v2.h>

#include "example.h"

using namespace example;

int main() {
  constexpr int64_t kTokenAxis = 1;
  constexpr int64_t kChannelAxis = 2;
  constexpr int64_t kUpdate = 1;
  Device device;
  const Tensor<int8_t> cache(device, ACL_INT8, {2, 3, 2}, std::vector<int8_t>(12));
  const Tensor<int32_t> positions(device, ACL_INT32, {2}, {2, 0});
  const Tensor<aclFloat16> tokens(device, ACL_FLOAT16, {2, 1, 2}, toFloat16({1.25F, 3, -4, 100}));
  const Tensor<float> scales(device, ACL_FLOAT, {2}, {0.5F, 0.25F});
  const Tensor<int32_t> zeroPoints(device, ACL_INT32, {2}, {0, 10});

  device.run(aclnnInplaceQuantScatterV2GetWorkspaceSize, aclnnInplaceQuantScatterV2, cache, positions, tokens, scales,
             zeroPoints, kTokenAxis, kChannelAxis, kUpdate, "rint");
  return report("QuantScatter", cache.read(), {0, 0, 0, 0, 2, 22, -8, 127, 0, 0, 0, 0});
}
