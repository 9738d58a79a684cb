#include "backends/reference/backend.h"

#include <array>
#include <new>
#include <vector>

#include "backends/host_memory.h"
#include "backends/reference/nodes.h"
#include "backends/report.h"
#include "base/float_mode.h"
#include "graph/workspace.h"

// Arguments may overlap, so the ViewCopy nodes run last and read no argument: one that would is given a snapshot.
namespace foothill::backends {
namespace {

// Where in the workspace each temporary, and each snapshot, lies.
struct ReferencePlan {
  uint64_t offsets[kMaxValues];
};
static_assert(sizeof(ReferencePlan) <= FOOTHILL_PLAN_BYTES);

uint64_t layOutWorkspace(const FoothillGraph& graph, ReferencePlan& plan) {
  std::array<WorkspaceBuffer, kMaxValues> buffers;
  listTemporaries(graph, buffers.data());
  for (const FoothillNode& node : nodesOf(graph)) {
    if (node.op != FOOTHILL_OP_VIEW_COPY) continue;
    const FoothillValue& source = graph.values[node.inputs[0]];
    WorkspaceBuffer& buffer = buffers[node.inputs[0]];
    buffer.lastNode = graph.nodeCount;
    if (source.kind == FOOTHILL_VALUE_ARGUMENT) buffer.bytes = denseBytes(source);
  }
  return planWorkspace(std::span(buffers).first(graph.valueCount), plan.offsets);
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
    std::vector<reference::Tensor> inputs;
    for (const int32_t input : inputsOf(node)) inputs.push_back(tensor(input));
    runReferenceNode(node, inputs, tensor(node.outputs[0]));
  }

  reference::Tensor inWorkspace(int32_t id) const {
    const FoothillValue& value = graph_.values[id];
    const uint64_t offset = reinterpret_cast<const ReferencePlan*>(launch_.plan)->offsets[id];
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
    return reported(report, [&] { *workspaceBytes = layOutWorkspace(*graph, *new (plan) ReferencePlan); });
  };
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
