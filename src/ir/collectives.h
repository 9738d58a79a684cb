#pragma once

#include <vector>

#include "ir/graph.h"

// Collectives within a graph. To the graph, one is a store to an argument and the load of another, both of which lie in
// the workspace. `stages.h` cuts the graph there.
namespace foothill {

// The name of the group that holds only the caller, and needs no communicator.
inline constexpr const char* kOwnGroup = "foothill_self";

struct Collective {
  enum class Kind : uint8_t { kBarrier, kAllReduce, kReduceScatter, kAllGather, kAllToAll };

  // The slots in the Graph::Binding of the two arguments of the collective with this number.
  static constexpr int sentSlot(int number) { return Graph::Binding::kCounts - 1 - 2 * number; }
  static constexpr int receivedSlot(int number) { return sentSlot(number) - 1; }

  Kind kind;
  DType dtype;
  Shape shape;  // of what is sent
  // The elements of each part of the two arguments: one part, or one for each rank.
  std::vector<uint64_t> sends;
  std::vector<uint64_t> receives;
};

// The ranks that make a call together. Each must make the same collectives in the same order. A value from before one
// that is also used after it is computed again, and the outputs are written after the last.
class Ranks {
 public:
  Ranks() = default;
  Ranks(const char* name, int rank, int size, std::vector<Collective>& made)
      : name_(name), rank_(rank), size_(size), made_(&made) {}

  const char* name() const { return name_; }
  int64_t rank() const { return rank_; }
  int64_t size() const { return size_; }

  void barrier() const;
  // Sums of F32. The second gives each rank its equal share of axis 0.
  Value allReduce(Value x) const;
  Value reduceScatter(Value x) const;
  // The values of all ranks, joined on axis 0.
  Value allGather(Value x) const;
  // Each rank is sent its share of axis 0, and joins what it receives on that axis. The shares are equal, or counted.
  Value allToAll(Value x) const;
  Value allToAll(Value x, List<int64_t> sentRows, List<int64_t> receivedRows) const;

 private:
  std::vector<int64_t> toEach(int64_t rows) const { return std::vector<int64_t>(size_, rows); }
  Value exchange(Collective::Kind kind, Value x, List<int64_t> sentRows, List<int64_t> receivedRows) const;

  const char* name_ = "";
  int rank_ = 0;
  int size_ = 1;
  std::vector<Collective>* made_ = nullptr;
};

}  // namespace foothill
