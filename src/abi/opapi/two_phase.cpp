#include "abi/opapi/two_phase.h"

#include <bit>

#include "abi/opapi/collectives.h"
#include "abi/opapi/resize.h"
#include "base/float_mode.h"
#include "base/settings.h"
#include "check/journal.h"
#include "runtime/state/chip_refusals.h"
#include "runtime/state/this_thread.h"
#include "runtime/streams/late_refusals.h"
#include "runtime/streams/submit.h"

namespace foothill::abi {
namespace {

using runtime::MistakeKind;

void requireAddresses(const runtime::Launch& launch) {
  const FoothillGraph& graph = launch.executor->graph();
  const FoothillAddress* const addresses = launch.addresses.data();
  for (int index = 0; index < graph.argumentCount; ++index) {
    const FoothillArgument& argument = graph.arguments[index];
    if (addresses[index] == 0 && !isEmpty(shapeOf(graph.values[argument.value]))) {
      fail(kStatusNull, "{} has a null data address, but a tensor that is not empty needs memory", argument.name);
    }
  }
}

// Inside a catch block. Under a profile, a refusal names the chip.
aclnnStatus reportRefusal(const char* call) noexcept {
  // This is now the thread's last failure. torch_npu would report an older status of the runtime's in its place.
  runtime::thisThread.lastError = 0;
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

inline void requireOperatorOf(Chip chip, const Operator& entry) {
  if (includes(entry.signature.rules->lackedBy, chip)) refuse("this chip has no {} operator", entry.family.name);
}

// Empty if the definition accepts the call under that profile.
std::string refusalBy(Chip chip, const Operator& entry, FunctionRef<void(Parameters&)> define) {
  try {
    requireOperatorOf(chip, entry);
    Offers offers;
    runtime::Executor built(&entry.family);
    Parameters parameters(built, entry.name, chip, offers);
    parameters.onlyTry();
    define(parameters);
    return {};
  } catch (const Error& error) {
    return error.what();
  }
}

// For the porting report. What the default profile refuses in the same words is not laid to a chip.
[[gnu::cold]] void tryOnEachChip(const Operator& entry, FunctionRef<void(Parameters&)> define) {
  if (!libraryIsPrepared) prepareLibrary();
  const StandardFloatMode mode;
  const std::string own = refusalBy(Chip::kAny, entry, define);
  bool runs = own.empty();
  if (!runs) check::journal::noteRefusal(entry.name, Chip::kAny, own);
  for (const Chip chip : runtime::kProfiledChips) {
    const std::string why = refusalBy(chip, entry, define);
    if (!why.empty() && why != own) check::journal::noteRefusal(entry.name, chip, why);
    if (chip == settings().chip) runs = why.empty();
  }
  if (runs) check::journal::noteOperator(entry.name);
}

}  // namespace

aclnnStatus Operator::prepare(uint64_t* workspaceSize, aclOpExecutor** executor,
                              FunctionRef<void(Parameters&)> define) const noexcept {
  try {
    const Settings& chosen = settings();
    if (!chosen.journalPath.empty()) tryOnEachChip(*this, define);
    const Chip chip = chosen.chip;
    requireOperatorOf(chip, *this);
    requireNonNull("workspaceSize", workspaceSize);
    requireNonNull("executor", executor);
    const StandardFloatMode mode;
    for (Offers offers;;) {
      const runtime::ExecutorTable::Ref built = runtime::executors.create(&family);
      Parameters parameters(*built, name, chip, offers);
      define(parameters);
      if (!parameters.plan()) continue;
      *workspaceSize = built->workspaceBytes();
      *executor = static_cast<aclOpExecutor*>(openHandle(name, built));
      return 0;
    }
  } catch (...) {
    const aclnnStatus status = reportRefusal(name);
    if (workspaceSize == nullptr || executor == nullptr || runtime::late::unlessKept(status) != 0) return status;
    runtime::thisThread.phaseOneWasKept = true;
    *workspaceSize = 0;
    *executor = nullptr;
    return 0;
  }
}

aclnnStatus Operator::prepareForAnyLengths(uint64_t* workspaceSize, aclOpExecutor** executor,
                                           FunctionRef<void(Parameters&)> define) const noexcept {
  // Other lengths cut the same data into more pieces, which take copies and alignment, and pack less well.
  constexpr uint64_t kTimesLongest = 3;
  constexpr uint64_t kRoomForPieces = 1 << 20;
  uint64_t atLongest = 0;
  aclOpExecutor* longest = nullptr;
  aclnnStatus status = prepare(&atLongest, &longest, [&](Parameters& given) {
    given.takeLongestSequences();
    define(given);
  });
  if (status != 0) return status;
  aclDestroyAclOpExecutor(longest);
  status = prepare(workspaceSize, executor, define);
  if (status == 0 && atLongest > 0)
    *workspaceSize = std::max(*workspaceSize, kTimesLongest * atLongest + kRoomForPieces);
  return status;
}

aclnnStatus Operator::launch(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                             aclrtStream stream) const noexcept {
  if (executor == nullptr && std::exchange(runtime::thisThread.phaseOneWasKept, false)) return 0;
  const aclnnStatus status = enter(name, {kStatusRuntime, kStatusInternal}, [&] {
    runtime::ExecutorTable::Ref found = lookUp(runtime::executors, "executor", executor);
    const runtime::Executor& planned = *found;
    // The vendor frees even a repeatable executor over a null workspace.
    const bool lacksWorkspace = workspace == nullptr && workspaceSize > 0;
    if (lacksWorkspace || !planned.repeatable()) closeHandle(name, "executor", found);
    if (lacksWorkspace) {
      failAs(MistakeKind::kShortWorkspace, kStatusNull, "workspace is null, but workspaceSize is {}", workspaceSize);
    }
    if (planned.family() != &family) {
      failAs(MistakeKind::kWrongExecutor, kStatusInvalid, "executor was made for {}, but must come from the {} family",
             planned.graph().name, family.name);
    }
    if (workspaceSize < planned.workspaceBytes()) {
      failAs(MistakeKind::kShortWorkspace, kStatusInvalid, "workspaceSize is {}, but the first phase asked for {}",
             workspaceSize, planned.workspaceBytes());
    }
    const auto place = std::bit_cast<FoothillAddress>(workspace);
    const runtime::Launch launch{std::move(found), place, planned.addresses(place)};
    requireAddresses(launch);
    runtime::tell(&runtime::Observer::launching, launch);
    if (planned.planned().staged() != nullptr) return submitInStages(stream, launch);
    planned.resizes().empty() ? runtime::submit(stream, launch) : submitAndResize(stream, launch);
  });
  return runtime::late::unlessKept(status);
}

}  // namespace foothill::abi
