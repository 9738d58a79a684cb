// Captures one decode step (scale a key, quantise it into the cache, advance the position) and replays it per token.
#include <aclnnop/aclnn_add.h>
#include <aclnnop/aclnn_mul.h>
#include <aclnnop/aclnn_quant_scatter_v2.h>

#include <algorithm>

#include "stream.h"

using namespace example;

int main() {
  constexpr int64_t kCapacity = 4;
  constexpr int64_t kChannels = 2;
  constexpr size_t kKeyBytes = kChannels * sizeof(aclFloat16);
  const Device device;
  const Tensor<int8_t> cache(device, ACL_INT8, {1, kCapacity, kChannels}, std::vector<int8_t>(kCapacity * kChannels));
  const Tensor<aclFloat16> key(device, ACL_FLOAT16, {1, 1, kChannels});
  const Tensor<float> scales(device, ACL_FLOAT, {kChannels}, {0.5F, 0.25F});
  const Tensor<int32_t> position(device, ACL_INT32, {1}, {0});
  const Tensor<int32_t> one(device, ACL_INT32, {1}, {1});
  int64_t alphaValue = 1;
  const aclScalar* alpha = aclCreateScalar(&alphaValue, ACL_INT64);
  const Stream stream;
  void* hostKey = nullptr;
  check(aclrtMallocHost(&hostKey, kKeyBytes));

  // Nothing runs here. The step keeps these addresses, so whatever changes between tokens must live in memory.
  aclmdlRI step = nullptr;
  check(aclmdlRICaptureBegin(stream, ACL_MODEL_RI_CAPTURE_MODE_GLOBAL));
  check(aclrtMemcpyAsync(dataOf(key), kKeyBytes, hostKey, kKeyBytes, ACL_MEMCPY_HOST_TO_DEVICE, stream));
  stream.run(aclnnInplaceMulsGetWorkspaceSize, aclnnInplaceMuls, key, Scalar(0.5));
  stream.run(aclnnInplaceQuantScatterV2GetWorkspaceSize, aclnnInplaceQuantScatterV2, cache, position, key, scales,
             nullptr, -2, -1, 1, "rint");
  stream.run(aclnnInplaceAddGetWorkspaceSize, aclnnInplaceAdd, position, one, alpha);
  check(aclmdlRICaptureEnd(stream, &step));

  for (const float token : {1.0F, 5.0F, -9.0F}) {
    std::fill_n(static_cast<aclFloat16*>(hostKey), kChannels, aclFloatToFloat16(token));
    check(aclmdlRIExecuteAsync(step, stream));
    check(aclrtSynchronizeStream(stream));
  }

  check(aclmdlRIDestroy(step));
  check(aclrtFreeHost(hostKey));
  check(aclDestroyScalar(alpha));
  return report("Cache after three replays", cache.read(), {1, 2, 5, 10, -9, -18, 0, 0});
}
