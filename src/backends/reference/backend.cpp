#include "backends/reference/backend.h"

#include <algorithm>
#include <memory>
#include <new>
#include <vector>

#include "backends/host_memory.h"
#include "backends/reference/nodes.h"
#include "backends/report.h"
#include "base/float_mode.h"
#include "ir/workspace.h"

// Arguments may overlap, so the ViewCopy nodes run last and read no argument: one that would is given a snapshot.
namespace foothill::backends {
namespace {

// Where in the workspace each temporary, and each snapshot, lies.
using Offsets = std::vector<uint64_t>;

void declineComposites(const FoothillGraph& graph) {
  for (const FoothillNode& node : nodesOf(graph)) {
    if (kNodeKinds[node.op].isComposite) {
      fail(FOOTHILL_DECLINED, "it runs only primitives, and {} is none", opName(node.op));
    }
  }
}

uint64_t layOutWorkspace(const FoothillGraph& graph, Offsets& offsets) {
  std::vector<WorkspaceBuffer> buffers(graph.valueCount);
  for (int index = 0; index < graph.nodeCount; ++index) {
    const FoothillNode& node = graph.nodes[index];
    const bool stores = node.op == FOOTHILL_OP_VIEW_COPY;
    for (const int32_t input : inputsOf(node)) {
      buffers[input].lastNode = stores ? graph.nodeCount : std::max(buffers[input].lastNode, index);
      if (stores && graph.values[input].kind == FOOTHILL_VALUE_ARGUMENT)
        buffers[input].bytes = denseBytes(graph.values[input]);
    }
    for (const int32_t output : outputsOf(node)) {
      if (!stores) buffers[output] = {denseBytes(graph.values[output]), index, index};
    }
  }
  offsets.resize(buffers.size());
  return planWorkspace(buffers, offsets.data());
}

class ReferenceRun {
 public:
  explicit ReferenceRun(const FoothillLaunch& launch) : launch_(launch), graph_(*launch.graph) {}

  void run() const {
    for (const FoothillNode& node : nodesOf(graph_)) {
      if (node.op != FOOTHILL_OP_VIEW_COPY) {
        compute(node);
      } else if (isArgument(node.inputs[0])) {
        reference::copy(tensor(node.inputs[0]), inWorkspace(node.inputs[0]));
      }
    }
    for (const FoothillNode& node : nodesOf(graph_)) {
      if (node.op != FOOTHILL_OP_VIEW_COPY) continue;
      const int32_t source = node.inputs[0];
      reference::copy(isArgument(source) ? inWorkspace(source) : tensor(source), tensor(node.outputs[0]));
    }
  }

 private:
  bool isArgument(int32_t id) const { return graph_.values[id].kind == FOOTHILL_VALUE_ARGUMENT; }

  void compute(const FoothillNode& node) const {
    if (!hasWork(graph_, node)) return;
    runReferenceNode(static_cast<FoothillOp>(node.op),
                     {tensors(inputsOf(node)), tensors(outputsOf(node)), attributesOf(node)});
  }

  std::vector<reference::Tensor> tensors(std::span<const int32_t> ids) const {
    std::vector<reference::Tensor> all;
    for (const int32_t id : ids) all.push_back(tensor(id));
    return all;
  }

  reference::Tensor inWorkspace(int32_t id) const {
    const FoothillValue& value = graph_.values[id];
    const uint64_t offset = (*reinterpret_cast<const Offsets*>(launch_.plan))[id];
    return {dtypeOf(value), shapeOf(value), hostPointer(alignedWorkspace(launch_.workspace) + offset)};
  }

  reference::Tensor tensor(int32_t id) const {
    const FoothillValue& value = graph_.values[id];
    switch (value.kind) {
      case FOOTHILL_VALUE_ARGUMENT:
        return {dtypeOf(value), shapeOf(value), stridesOf(value), hostPointer(launch_.addresses[value.argument])};
      case FOOTHILL_VALUE_CONSTANT:
        return {dtypeOf(value), {}, static_cast<std::byte*>(const_cast<void*>(value.constant))};
      default:
        return inWorkspace(id);
    }
  }

  const FoothillLaunch& launch_;
  const FoothillGraph& graph_;
};

}  // namespace

FoothillBackend referenceBackend() {
  FoothillBackend backend = hostMemoryBackend("reference");
  backend.plan = [](void*, const FoothillGraph* graph, const FoothillAddress*, FoothillPlan* plan,
                    uint64_t* workspaceBytes, FoothillReport* report) {
    return reported(report, [&] {
      declineComposites(*graph);
      Offsets offsets;
      *workspaceBytes = layOutWorkspace(*graph, offsets);
      new (plan) Offsets(std::move(offsets));
    });
  };
  backend.releasePlan = [](void*, FoothillPlan* plan) { std::destroy_at(reinterpret_cast<Offsets*>(plan)); };
  backend.run = [](void*, FoothillQueue, const FoothillLaunch* launch, FoothillReport* report) {
    report->path = "reference";
    return reported(report, [&] {
      const StandardFloatMode mode;
      ReferenceRun(*launch).run();
    });
  };
  return backend;
}

}  // namespace foothill::backends
