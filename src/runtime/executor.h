#pragma once

#include <foothill/backend.h>

#include "graph/graph.h"
#include "runtime/descriptors.h"

namespace foothill::runtime {

// An aclOpExecutor: the graph that phase one built and the backend's plan for it.
class Executor {
 public:
  // A descriptor that phase one was given.
  struct Bound {
    const char* name = nullptr;
    TensorTable::Ref tensor;
  };

  // `call` is such as "aclnnMul". Executors of one `family` may be launched by each other's second phase.
  Executor(const char* call, const void* family, Chip chip) : graph_(call, chip), family_(family) {}
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;
  ~Executor();

  // Phase one: bind the tensors, build the graph, then plan it.
  Operand bind(const char* name, TensorTable::Ref tensor) {
    const Bound& bound = *new (&bound_[boundCount_]) Bound{name, std::move(tensor)};
    return {name, &bound.tensor->view(), boundCount_++};
  }
  Operand bindAbsent() {
    ++absentCount_;
    return {};
  }
  Graph& builder() { return graph_; }
  void plan(const FoothillBackend& backend);

  const FoothillGraph& graph() const { return graph_.data(); }
  const void* family() const { return family_; }
  uint64_t workspaceBytes() const { return workspaceBytes_; }
  std::span<const Bound> bound() const { return {bound_, static_cast<size_t>(boundCount_)}; }
  // How many optional tensors were null.
  int absentCount() const { return absentCount_; }
  // The descriptor behind one of the graph's arguments, and how far the argument lies from that descriptor's address.
  const Graph::Binding& binding(int argument) const { return graph_.binding(argument); }

  bool repeatable() const { return repeatable_.load(std::memory_order_relaxed); }
  void makeRepeatable() { repeatable_.store(true, std::memory_order_relaxed); }

  // Where each of the graph's arguments is now; 0 for one whose descriptor has no address.
  void readAddresses(FoothillAddress* addresses) const;
  // A graph without nodes, as for empty tensors, succeeds without reaching the backend.
  FoothillStatus run(FoothillQueue queue, const FoothillAddress* addresses, FoothillAddress workspace,
                     FoothillReport* report) const;

 private:
  FoothillPlan* planStorage() const { return reinterpret_cast<FoothillPlan*>(plan_); }
  void logGraph() const;

  Graph graph_;
  const void* family_;
  const FoothillBackend* backend_ = nullptr;  // set once it has planned the graph
  uint64_t workspaceBytes_ = 0;
  std::atomic<bool> repeatable_ = false;
  int boundCount_ = 0;
  int absentCount_ = 0;
  // Only `boundCount_` are alive.
  union {
    Bound bound_[kMaxArguments];
  };
  alignas(16) mutable std::byte plan_[FOOTHILL_PLAN_BYTES];
};

using ExecutorTable = HandleTable<Executor, 8>;
inline constinit ExecutorTable executors;

// One run of an executor, with the addresses that phase two saw. A copy keeps the executor alive.
struct Launch {
  ExecutorTable::Ref executor;
  FoothillAddress workspace = 0;
  FoothillAddress addresses[kMaxArguments] = {};

  FoothillStatus run(FoothillQueue queue, FoothillReport* report) const {
    return executor->run(queue, addresses, workspace, report);
  }
};

}  // namespace foothill::runtime
