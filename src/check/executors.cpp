#include "check/executors.h"

#include <algorithm>

#include "check/footprint_index.h"
#include "ir/overlap.h"

namespace foothill::check {
namespace {

using runtime::Executor;
using runtime::TensorRole;

constexpr uint64_t kDocumentedAlignment = 32;

bool isWritten(const FoothillArgument& argument) { return (argument.access & FOOTHILL_ACCESS_WRITE) != 0; }

// An operator may view an input that is its output under another shape, which is no overlap of the caller's making.
bool areOneTensor(const Executor& executor, int slot, int otherSlot) {
  const runtime::Tensor& a = *executor.bound()[slot].tensor;
  const runtime::Tensor& b = *executor.bound()[otherSlot].tensor;
  return a.address() == b.address() && a.view().offset == b.view().offset && a.view().dtype == b.view().dtype &&
         a.view().shape == b.view().shape && a.view().strides == b.view().strides;
}

void warnOfOverlaps(const runtime::Launch& launch, Site site) {
  const Executor& executor = *launch.executor;
  const FoothillGraph& graph = executor.graph();
  const auto placed = [&](int index) {
    return Placed{graph.values[graph.arguments[index].value], launch.addresses[index]};
  };
  const auto bytesOf = [&](int index) { return Footprint::ofView(launch.addresses[index], placed(index).value); };
  const auto isTensor = [&](int index, bool written) {
    return isWritten(graph.arguments[index]) == written && executor.binding(index).slot >= 0 &&
           !isEmpty(shapeOf(placed(index).value));
  };

  FootprintIndex outputs;
  for (int output = 0; output < graph.argumentCount; ++output) {
    if (!isTensor(output, true)) continue;
    outputs.add(bytesOf(output), output);
    if (const FoothillValue& view = placed(output).value; isNews(Warning::kOverlapsItself) && mayOverlapItself(view)) {
      warn(Warning::kOverlapsItself, site,
           format("{} has shape {} and strides {}, so on a chip its value may depend on the order of the writes",
                  graph.arguments[output].name, shapeOf(view), stridesOf(view)));
    }
  }
  for (int input = 0; input < graph.argumentCount; ++input) {
    if (!isTensor(input, false)) continue;
    const auto warnIfShared = [&](uint64_t tag) {
      const auto output = static_cast<int>(tag);
      if (areOneTensor(executor, executor.binding(input).slot, executor.binding(output).slot) ||
          coincide(placed(input), placed(output)) || !intersect(bytesOf(input), bytesOf(output))) {
        return false;
      }
      warn(Warning::kOverlapsInput, site,
           format("{} shares some bytes with {}, so on a chip the result may depend on the order of the writes",
                  graph.arguments[output].name, graph.arguments[input].name));
      return true;
    };
    if (outputs.anyNear(bytesOf(input), std::cref(warnIfShared))) return;
  }
}

}  // namespace

void checkLaunch(const runtime::Launch& launch, const Handles& handles) {
  const Executor& executor = *launch.executor;
  const FoothillGraph& graph = executor.graph();
  const Site site = thisCall(graph.name, handles.originOf(launch.executor.handle()));
  for (const auto& [name, tensor] : executor.bound()) {
    if (!tensor.isOpen()) {
      report(MistakeKind::kStaleDescriptor, site,
             format("{} was destroyed {}, but must live until the {} has returned", name,
                    executor.repeatable() ? "under a repeatable executor" : "between the two phases",
                    executor.repeatable() ? "last launch" : "second"),
             {handles.endOf(tensor.handle())});
    }
    if (const uint64_t excess = tensor->address() % kDocumentedAlignment; excess != 0 && graph.nodeCount > 0) {
      warn(Warning::kUnalignedData, site,
           format("{} lies {} bytes past a multiple of {}", name, excess, kDocumentedAlignment));
    }
  }
  warnOfOverlaps(launch, site);
}

void Rebindings::study(const runtime::ExecutorTable::Ref& executor) {
  if (studied_ == executor.handle()) return;
  studied_ = nullptr;
  slots_.assign(executor->bound().size(), {});
  slotsOfTensor_ = decltype(slotsOfTensor_)();
  for (int index = 0; index < executor->graph().argumentCount; ++index) {
    const int slot = executor->binding(index).slot;
    if (slot >= 0) slots_[slot].access |= executor->graph().arguments[index].access;
  }
  for (size_t slot = 0, outputs = 0; slot < slots_.size(); ++slot) {
    slots_[slot].outputsBefore = outputs;
    outputs += (slots_[slot].access & FOOTHILL_ACCESS_WRITE) != 0 ? 1 : 0;
    slotsOfTensor_.emplace(executor->bound()[slot].tensor.handle(), slot);
  }
  studied_ = executor.handle();
}

// Where the vendor's counting is unclear, as for absent optional tensors, every reading is accepted.
bool Rebindings::isIndexOf(const Executor& executor, size_t slot, TensorRole role, size_t index) const {
  const auto [access, outputsBefore] = slots_[slot];
  if (access == 0) return true;
  const bool written = (access & FOOTHILL_ACCESS_WRITE) != 0;
  const auto near = [&](size_t position) { return index >= position && index <= position + executor.absentCount(); };
  if (role == TensorRole::kOutput) return written && index == outputsBefore;
  const bool inPlace = written && (slot == 0 || (access & FOOTHILL_ACCESS_READ) != 0);
  if (role == TensorRole::kInput) return (inPlace || !written) && near(slot);
  return near(slot) || (inPlace && near(slots_.size() + outputsBefore));
}

void Rebindings::check(Site site, const runtime::ExecutorTable::Ref& executor, const void* tensor, TensorRole role,
                       std::optional<size_t> index) {
  study(executor);
  const char* const made = executor->graph().name;
  const char* name = nullptr;
  bool indexFits = false;
  for (auto [entry, end] = slotsOfTensor_.equal_range(tensor); entry != end && !indexFits; ++entry) {
    name = executor->bound()[entry->second].name;
    indexFits = !index || isIndexOf(*executor, entry->second, role, *index);
  }
  std::string text;
  if (name == nullptr) {
    text = format("tensor is none of the descriptors that {}GetWorkspaceSize was given", made);
  } else if (!executor->repeatable()) {
    text = format("executor, from {}GetWorkspaceSize, needs aclSetAclOpExecutorRepeatable first", made);
  } else if (!indexFits) {
    const char* among = role == TensorRole::kInput ? "inputs" : role == TensorRole::kOutput ? "outputs" : "tensors";
    text = format("index is {}, but that is not the position of {} among the {} of {}", index.value_or(0), name, among,
                  made);
  }
  if (!text.empty()) report(MistakeKind::kBadRebinding, site, text);
}

}  // namespace foothill::check
