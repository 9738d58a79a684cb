#include "ascend_c/launch.h"

#include "backends/select.h"
#include "runtime/streams/stream_calls.h"

namespace foothill::ascend_c {

const LoraKernel& servedAs(const Kernel& kernel) {
  const LoraKernel* const lora = loraKernelNamed(kernel.name);
  if (lora == nullptr || !kernel.isTested) {
    fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
         "the kernel {} is Ascend C machine code for a chip, which Foothill cannot run{}", quoted(kernel.name),
         lora != nullptr ? "; it serves that name only from the wheel of vllm-ascend 0.23.0" : "");
  }
  if (!backends::computesInHostMemory()) {
    fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "{} runs on the host, which cannot reach this backend's memory", lora->name);
  }
  return *lora;
}

void launchKernel(const LoraKernel& kernel, uint32_t blocks, std::span<const std::byte> arguments, aclrtStream stream) {
  runtime::CompiledKernel work = loraLaunch(kernel, blocks, arguments);
  runtime::Lock lock;
  dispatch(lock, *runtime::ownStream(lock, stream), {kernel.name, std::move(work)});
}

}  // namespace foothill::ascend_c
