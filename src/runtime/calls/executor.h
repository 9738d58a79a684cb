#pragma once

#include <foothill/backend.h>

#include "base/small_vector.h"
#include "runtime/calls/descriptors.h"
#include "runtime/calls/planned_call.h"

namespace foothill::runtime {

// One for each of a graph's arguments.
using Addresses = SmallVector<FoothillAddress, 6>;

// An aclOpExecutor: a planned call and the descriptors that it was given. Its slot in the table is never given back,
// so it is kept small.
class Executor {
 public:
  // A descriptor that phase one was given.
  struct Bound {
    const char* name = nullptr;
    TensorTable::Ref tensor;
  };

  // Executors of one `family` may be launched by each other's second phase.
  explicit Executor(const void* family) : family_(family) {}
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;
  ~Executor() { std::destroy(bound_.begin(), bound_.end()); }

  // Phase one: bind the tensors, then adopt a call.
  Operand bind(const char* name, TensorTable::Ref tensor) {
    const Bound& bound = bound_.push(name, std::move(tensor));
    return {name, &bound.tensor->view(), bound_.size() - 1};
  }
  Operand bindAbsent(const char* name) {
    ++absentCount_;
    return {name, nullptr, -1};
  }
  Arena& arena() { return arena_; }
  void adopt(PlannedCall::Ref planned) { planned_ = std::move(planned); }

  PlannedCall& planned() const { return *planned_; }
  const FoothillGraph& graph() const { return planned_->graph().data(); }
  const void* family() const { return family_; }
  uint64_t workspaceBytes() const { return planned_->workspaceBytes(); }
  std::span<const Bound> bound() const { return {bound_.begin(), bound_.end()}; }
  // How many optional tensors were null.
  int absentCount() const { return absentCount_; }
  // The descriptor behind one of the graph's arguments, and how far the argument lies from that descriptor's address.
  const Graph::Binding& binding(int argument) const { return planned_->graph().binding(argument); }
  std::span<const Graph::Resize> resizes() const { return planned_->graph().resizes(); }

  bool repeatable() const { return repeatable_.load(std::memory_order_relaxed); }
  void makeRepeatable() { repeatable_.store(true, std::memory_order_relaxed); }

  // Where each of the graph's arguments is now; 0 for one whose descriptor has no address.
  Addresses addresses(FoothillAddress workspace) const;

 private:
  alignas(16) std::byte room_[256];
  Arena arena_{room_};
  ArenaVector<Bound> bound_{arena_, 6};
  PlannedCall::Ref planned_;
  const void* family_;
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
  int stage = 0;  // a call with collectives is several launches

  FoothillStatus run(FoothillQueue queue, FoothillReport* report) const {
    return executor->planned().run(stage, queue, addresses.data(), workspace, report);
  }
};

}  // namespace foothill::runtime
