#include "ascend_c/launch.h"

#include "backends/select.h"
#include "runtime/state/this_thread.h"
#include "runtime/streams/late_refusals.h"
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

void leaveAsFault(const Error& refusal, aclrtStream stream) {
  // There every refusal is kept already.
  if (runtime::late::isQueueThread()) return;
  runtime::CompiledKernel work;
  work.run = [refusal](const runtime::KernelTurn& /*turn*/) { fail(FOOTHILL_FAULT, "{}", refusal.what()); };
  runtime::Lock lock;
  dispatch(lock, *runtime::ownStream(lock, stream), {runtime::thisThread.call, std::move(work)});
}

}  // namespace foothill::ascend_c
