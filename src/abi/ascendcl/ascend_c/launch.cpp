#include "abi/ascendcl/ascend_c/launch.h"

#include "runtime/state/this_thread.h"
#include "runtime/streams/late_refusals.h"
#include "runtime/streams/stream_calls.h"

namespace foothill::abi::ascend_c {

void refuseToLaunch(const Kernel& kernel) {
  fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "the kernel {} is Ascend C machine code for a chip, which Foothill cannot run",
       quoted(kernel.name));
}

void leaveAsFault(const Error& refusal, aclrtStream stream) {
  // There every refusal is kept already.
  if (runtime::late::isQueueThread()) return;
  runtime::CompiledKernel work;
  work.run = [refusal](const runtime::KernelTurn& /*turn*/) { fail(FOOTHILL_FAULT, "{}", refusal.what()); };
  runtime::Lock lock;
  dispatch(lock, *runtime::ownStream(lock, stream), {runtime::thisThread.call, std::move(work)});
}

}  // namespace foothill::abi::ascend_c
