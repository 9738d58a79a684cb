#pragma once

#include <chrono>
#include <functional>
#include <vector>

#include "ir/graph.h"

// What a graph cannot do: wait, and follow addresses that are data. A call's errand does that on the stream's worker.
// Either it runs first and leaves what it fetched in the workspace, and its fault stops the graph too, or it runs last
// and sends what the graph left there.
namespace foothill {

// Part of a live allocation on a device.
struct DeviceBytes {
  const char* name;
  FoothillAddress address;
  uint64_t size;

  // A piece that does not lie within these bytes is a fault.
  DeviceBytes part(uint64_t offset, uint64_t bytes) const;
  DeviceBytes record(uint64_t index, uint64_t bytesEach) const;
};

// The runtime, as one attempt at an errand sees it.
class Attempt {
 public:
  // Since the first attempt.
  virtual std::chrono::nanoseconds waited() const = 0;
  // Of the descriptor in an Operand's slot.
  virtual FoothillAddress addressOf(int slot) const = 0;
  // Keeps the bytes alive until the attempt is over. Any that are not device memory are a fault.
  virtual DeviceBytes hold(const char* name, FoothillAddress address, uint64_t size) = 0;
  // Where the errand's deliveries lie.
  virtual DeviceBytes workspace() = 0;
  // What that rank of the call's group has registered, and exchanged with this one.
  virtual DeviceBytes windowOf(int64_t rank) = 0;
  virtual void transfer(int32_t kind, uint64_t to, uint64_t from, uint64_t bytes) = 0;

  void copy(DeviceBytes to, DeviceBytes from);
  void read(void* to, DeviceBytes from);
  void write(DeviceBytes to, const void* from);
  std::vector<int32_t> readInts(DeviceBytes from);
  void writeInts(DeviceBytes to, const std::vector<int32_t>& numbers);

 protected:
  ~Attempt() = default;
};

// A dense tensor that passes between the errand and the graph.
struct Delivery {
  Value value;
  uint64_t offset;
  uint64_t bytes;

  DeviceBytes in(DeviceBytes workspace) const { return workspace.part(offset, bytes); }
};

// A definition that has one takes it in place of its graph.
class Errand {
 public:
  static constexpr int kSlot = Graph::Binding::kCounts - 1;  // of the deliveries
  static constexpr std::chrono::nanoseconds kDone{0};

  explicit Errand(Graph& graph) : graph(graph) {}

  Delivery deliver(DType dtype, Dims shape);
  // Stores the value for the errand, which then runs last.
  Delivery handOver(Value value);
  bool runsLast() const { return runsLast_; }
  uint64_t deliveredBytes() const { return deliveredBytes_; }

  Graph& graph;
  // Returns kDone, or how long to pause before the next attempt. Equal calls share it, so it keeps no state.
  std::function<std::chrono::nanoseconds(Attempt&)> attempt;
  // By rank, as phase two finds them. Empty unless the call has a group.
  std::function<std::vector<DeviceBytes>()> findWindows;

 private:
  Delivery place(DType dtype, Dims shape, bool isStored);

  bool runsLast_ = false;
  uint64_t deliveredBytes_ = 0;
};

}  // namespace foothill
