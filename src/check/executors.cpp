#include "check/executors.h"

#include <algorithm>

#include "check/footprint.h"
#include "graph/overlap.h"

namespace foothill::check {
namespace {

using runtime::Executor;
using runtime::TensorRole;

constexpr size_t kMostHandlesRemembered = 16384;
constexpr uint64_t kDocumentedAlignment = 32;

bool isWritten(const FoothillArgument& argument) { return (argument.access & FOOTHILL_ACCESS_WRITE) != 0; }

void warnOfOverlap(const runtime::Launch& launch, int outputIndex, const Site& site) {
  const FoothillGraph& graph = launch.executor->graph();
  const FoothillArgument& output = graph.arguments[outputIndex];
  const Placed written{graph.values[output.value], launch.addresses[outputIndex]};
  if (mayOverlapItself(written.value)) {
    warn("output overlaps itself", site,
         format("{} has shape {} and strides {}, so on a chip its value may depend on the order of the writes",
                output.name, shapeOf(written.value), stridesOf(written.value)));
  }
  const Footprint writtenBytes = Footprint::ofView(written.address, written.value);
  for (int index = 0; index < graph.argumentCount; ++index) {
    const FoothillArgument& input = graph.arguments[index];
    const Placed read{graph.values[input.value], launch.addresses[index]};
    if (isWritten(input) || isEmpty(shapeOf(read.value)) || coincide(read, written)) continue;
    const Footprint readBytes = Footprint::ofView(read.address, read.value);
    // An indexed operator may read its destination through a view of another shape.
    if (input.name == std::string_view(output.name) || !intersect(readBytes, writtenBytes)) continue;
    warn("output overlaps an input", site,
         format("{} shares some bytes with {}, so on a chip the result may depend on the order of the writes",
                output.name, input.name));
  }
}

int accessTo(const Executor& executor, size_t slot) {
  int access = 0;
  for (int index = 0; index < executor.graph().argumentCount; ++index) {
    if (executor.binding(index).slot == static_cast<int>(slot)) access |= executor.graph().arguments[index].access;
  }
  return access;
}

// Where the vendor's counting is unclear, as for absent optional tensors, every reading is accepted.
bool isIndexOf(const Executor& executor, size_t slot, TensorRole role, size_t index) {
  const int access = accessTo(executor, slot);
  if (access == 0) return true;
  const bool written = (access & FOOTHILL_ACCESS_WRITE) != 0;
  const auto near = [&](size_t position) { return index >= position && index <= position + executor.absentCount(); };
  size_t outputsBefore = 0;
  for (size_t before = 0; before < slot; ++before) {
    outputsBefore += (accessTo(executor, before) & FOOTHILL_ACCESS_WRITE) != 0 ? 1 : 0;
  }
  if (role == TensorRole::kOutput) return written && index == outputsBefore;
  const bool inPlace = written && (slot == 0 || (access & FOOTHILL_ACCESS_READ) != 0);
  if (role == TensorRole::kInput) return (inPlace || !written) && near(slot);
  return near(slot) || (inPlace && near(executor.bound().size() + outputsBefore));
}

}  // namespace

void ClosedHandles::add(const void* handle, Site site) {
  oldestFirst_.push_back(handle);
  sites_[handle] = std::move(site);
  if (oldestFirst_.size() <= kMostHandlesRemembered) return;
  sites_.erase(oldestFirst_.front());
  oldestFirst_.pop_front();
}

Earlier ClosedHandles::endOf(const void* handle) const {
  const auto found = sites_.find(handle);
  if (found == sites_.end()) return {"", nullptr};
  return {std::string_view(found->second->call).starts_with("aclnn") ? "used up by" : "destroyed by", found->second};
}

void checkLaunch(const runtime::Launch& launch, const ClosedHandles& closed) {
  const Executor& executor = *launch.executor;
  const FoothillGraph& graph = executor.graph();
  const Site site = thisCall(graph.name);
  for (const auto& [name, tensor] : executor.bound()) {
    if (!tensor.isOpen()) {
      report(MistakeKind::kStaleDescriptor, site,
             format("{} was destroyed {}, but must live until the {} has returned", name,
                    executor.repeatable() ? "under a repeatable executor" : "between the two phases",
                    executor.repeatable() ? "last launch" : "second"),
             {closed.endOf(tensor.handle())});
    }
    if (const uint64_t excess = tensor->address() % kDocumentedAlignment; excess != 0 && graph.nodeCount > 0) {
      warn("unaligned data", site,
           format("{} lies {} bytes past a multiple of {}", name, excess, kDocumentedAlignment));
    }
  }
  for (int index = 0; index < graph.argumentCount; ++index) {
    const FoothillArgument& argument = graph.arguments[index];
    if (isWritten(argument) && !isEmpty(shapeOf(graph.values[argument.value]))) warnOfOverlap(launch, index, site);
  }
}

void checkRebinding(const Site& site, const Executor& executor, const void* tensor, TensorRole role,
                    std::optional<size_t> index) {
  const char* const made = executor.graph().name;
  const auto bound = executor.bound();
  const char* name = nullptr;
  bool indexFits = false;
  for (size_t slot = 0; slot < bound.size(); ++slot) {
    if (bound[slot].tensor.handle() != tensor) continue;
    name = bound[slot].name;
    indexFits = indexFits || !index || isIndexOf(executor, slot, role, *index);
  }
  std::string text;
  if (name == nullptr) {
    text = format("tensor is none of the descriptors that {}GetWorkspaceSize was given", made);
  } else if (!executor.repeatable()) {
    text = format("executor, from {}GetWorkspaceSize, needs aclSetAclOpExecutorRepeatable first", made);
  } else if (!indexFits) {
    const char* among = role == TensorRole::kInput ? "inputs" : role == TensorRole::kOutput ? "outputs" : "tensors";
    text = format("index is {}, but that is not the position of {} among the {} of {}", index.value_or(0), name, among,
                  made);
  }
  if (!text.empty()) report(MistakeKind::kBadRebinding, site, text);
}

}  // namespace foothill::check
