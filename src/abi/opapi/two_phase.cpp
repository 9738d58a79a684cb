#include "abi/opapi/two_phase.h"

#include <bit>

#include "backends/select.h"
#include "base/settings.h"
#include "runtime/submit.h"

namespace foothill::abi {
namespace {

using runtime::MistakeKind;

void requireAddresses(const runtime::Launch& launch) {
  const FoothillGraph& graph = launch.executor->graph();
  for (int index = 0; index < graph.argumentCount; ++index) {
    const FoothillArgument& argument = graph.arguments[index];
    if (launch.addresses[index] == 0 && !isEmpty(shapeOf(graph.values[argument.value]))) {
      fail(kStatusNull, "{} has a null data address, but a tensor that is not empty needs memory", argument.name);
    }
  }
}

}  // namespace

runtime::ExecutorTable::Ref OperatorFamily::begin(const char* call, uint64_t* workspaceSize,
                                                  aclOpExecutor** executor) const {
  const Chip chip = settings().chip;
  if (!exists_[chip]) refuse("this chip has no {} operator", name_);
  requireNonNull("workspaceSize", workspaceSize);
  requireNonNull("executor", executor);
  return runtime::executors.create(call, this, chip);
}

void OperatorFamily::finish(const runtime::ExecutorTable::Ref& built, uint64_t* workspaceSize,
                            aclOpExecutor** executor) {
  built->plan(backends::active());
  *workspaceSize = built->workspaceBytes();
  *executor = static_cast<aclOpExecutor*>(built.open());
}

aclnnStatus OperatorFamily::reportRefusal(const char* call) noexcept {
  return enter(call, kAclnnFallback, [] {
    try {
      throw;
    } catch (const runtime::Mistake&) {
      throw;
    } catch (const Error& error) {
      if (error.status() != kStatusInvalid || settings().chip == Chip::kAny) throw;
      refuse("{} (on {})", error.what(), settings().socName);
    }
  });
}

Operand OperatorFamily::resolve(runtime::Executor& built, const In<aclTensor>& tensor) {
  return built.bind(tensor.name, lookUp(runtime::tensors, tensor.name, tensor.pointer));
}

Operand OperatorFamily::resolve(runtime::Executor& built, const Optional& tensor) {
  return tensor.pointer == nullptr ? built.bindAbsent() : resolve(built, In{tensor.name, tensor.pointer});
}

ops::NamedScalar OperatorFamily::resolve(runtime::Executor& /*built*/, const In<aclScalar>& scalar) {
  const ops::NamedScalar value(scalar.name, *lookUp(runtime::scalars, scalar.name, scalar.pointer));
  if (!kNumbers.contains(value.dtype())) {
    refuse("{} has dtype {}, but a scalar must be one of {}", scalar.name, value.dtype(), kNumbers);
  }
  return value;
}

aclnnStatus OperatorFamily::launch(const char* call, void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                                   aclrtStream stream) const noexcept {
  return enter(call, {kStatusRuntime, kStatusInternal}, [&] {
    runtime::Launch launch{lookUp(runtime::executors, "executor", executor), std::bit_cast<FoothillAddress>(workspace)};
    const runtime::Executor& planned = *launch.executor;
    // The vendor frees even a repeatable executor over a null workspace.
    const bool lacksWorkspace = workspace == nullptr && workspaceSize > 0;
    if (lacksWorkspace || !planned.repeatable()) closeHandle(call, "executor", launch.executor);
    if (lacksWorkspace) {
      failAs(MistakeKind::kShortWorkspace, kStatusNull, "workspace is null, but workspaceSize is {}", workspaceSize);
    }
    if (planned.family() != this) {
      failAs(MistakeKind::kWrongExecutor, kStatusInvalid, "executor was made for {}, but must come from the {} family",
             planned.graph().name, name_);
    }
    if (workspaceSize < planned.workspaceBytes()) {
      failAs(MistakeKind::kShortWorkspace, kStatusInvalid, "workspaceSize is {}, but the first phase asked for {}",
             workspaceSize, planned.workspaceBytes());
    }
    planned.readAddresses(launch.addresses);
    requireAddresses(launch);
    runtime::tell(&runtime::Observer::launching, launch);
    runtime::submit(stream, launch);
  });
}

}  // namespace foothill::abi
