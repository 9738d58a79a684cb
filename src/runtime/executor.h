#pragma once

#include <foothill/backend.h>

#include "base/small_vector.h"
#include "graph/graph.h"
#include "runtime/descriptors.h"

namespace foothill::runtime {

// One for each of a graph's arguments.
using Addresses = SmallVector<FoothillAddress, 6>;

// An aclOpExecutor: the graph that phase one built and the backend's plan for it. Its slot in the table is never given
// back, so all that is large lies in its arena.
class Executor {
 public:
  // A descriptor that phase one was given.
  struct Bound {
    const char* name = nullptr;
    TensorTable::Ref tensor;
  };

  // `call` is such as "aclnnMul". Executors of one `family` may be launched by each other's second phase.
  Executor(const char* call, const void* family, Chip chip, bool expandsComposites)
      : bound_(arena_, 6), graph_(arena_, call, chip, expandsComposites), family_(family) {}
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;
  ~Executor();

  // Phase one: bind the tensors, build the graph, then plan it.
  Operand bind(const char* name, TensorTable::Ref tensor) {
    const Bound& bound = bound_.push(name, std::move(tensor));
    return {name, &bound.tensor->view(), bound_.size() - 1};
  }
  Operand bindAbsent(const char* name) {
    ++absentCount_;
    return {name, nullptr, -1};
  }
  Arena& arena() { return arena_; }
  Graph& builder() { return graph_; }
  // False if the backend declined a graph that has composites, which may then be offered again without them.
  bool plan(const FoothillBackend& backend);

  const FoothillGraph& graph() const { return graph_.data(); }
  const void* family() const { return family_; }
  // The backend's share, and then the counts.
  uint64_t workspaceBytes() const { return workspaceBytes_; }
  std::span<const Bound> bound() const { return {bound_.begin(), bound_.end()}; }
  // How many optional tensors were null.
  int absentCount() const { return absentCount_; }
  // The descriptor behind one of the graph's arguments, and how far the argument lies from that descriptor's address.
  const Graph::Binding& binding(int argument) const { return graph_.binding(argument); }
  std::span<const Graph::Resize> resizes() const { return graph_.resizes(); }
  // Where in a workspace the counts of the resized outputs begin.
  FoothillAddress countsIn(FoothillAddress workspace) const;

  bool repeatable() const { return repeatable_.load(std::memory_order_relaxed); }
  void makeRepeatable() { repeatable_.store(true, std::memory_order_relaxed); }

  // Where each of the graph's arguments is now; 0 for one whose descriptor has no address.
  Addresses addresses(FoothillAddress workspace) const;
  // A graph without nodes, as for empty tensors, succeeds without reaching the backend.
  FoothillStatus run(FoothillQueue queue, const FoothillAddress* addresses, FoothillAddress workspace,
                     FoothillReport* report) const;

 private:
  void logGraph() const;

  Arena arena_;
  ArenaVector<Bound> bound_;
  Graph graph_;
  const void* family_;
  const FoothillBackend* backend_ = nullptr;  // set once it has planned the graph
  FoothillPlan* plan_ = nullptr;
  uint64_t workspaceBytes_ = 0;
  std::atomic<bool> repeatable_ = false;
  int absentCount_ = 0;
};

using ExecutorTable = HandleTable<Executor, 8>;
inline constinit ExecutorTable executors;

// One run of an executor, with the addresses that phase two saw. A copy keeps the executor alive.
struct Launch {
  ExecutorTable::Ref executor;
  FoothillAddress workspace = 0;
  Addresses addresses;

  FoothillStatus run(FoothillQueue queue, FoothillReport* report) const {
    return executor->run(queue, addresses.data(), workspace, report);
  }
};

}  // namespace foothill::runtime
