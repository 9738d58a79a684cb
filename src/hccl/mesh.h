#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <vector>

// All that HCCL asks of the engine that moves the bytes. The engine is a library of its own, loaded on first use.
namespace foothill::hccl {

using Duration = std::chrono::milliseconds;

// Thrown by a wait that cannot end well. The mesh is of no more use afterwards.
struct Stalled : std::exception {
  Stalled(std::vector<int> peers, bool timedOut) : peers(std::move(peers)), timedOut(timedOut) {}

  std::vector<int> peers;  // those that it was waiting for; never empty
  bool timedOut;
};

// A message meets the one that its peer posts in the other direction with the same slot, in the order of posting. The
// receiver must have room for all of it.
struct Message {
  int peer;
  bool sends;
  uint64_t slot;  // below 2^63
  void* data;
  size_t bytes;
};

// Sets `count` elements of `out` from those of `a` and `b`. `out` may be either.
using Combine = std::function<void(void* out, const void* a, const void* b, size_t count)>;

// One rank's connections to all the others. Any thread that uses it must have SIGPIPE blocked.
class Mesh {
 public:
  class Posted {
   public:
    virtual ~Posted() = default;
    virtual void wait(Duration limit) = 0;
  };

  virtual ~Mesh() = default;

  // The message proceeds in the background, for as long as the result lives.
  virtual std::unique_ptr<Posted> post(const Message& message) = 0;

  // All ranks make the same call, one call at a time. `parts` holds the bytes of each rank's part, end to end.
  virtual void allReduce(void* data, size_t count, size_t elementBytes, const Combine& combine) = 0;
  virtual void reduce(void* data, size_t count, size_t elementBytes, const Combine& combine, int root) = 0;
  virtual void broadcast(void* data, size_t bytes, int root) = 0;
  virtual void scatter(void* from, void* to, size_t partBytes, int root) = 0;
  virtual void allGather(void* data, const std::vector<size_t>& parts) = 0;
  virtual void allToAll(void* from, const std::vector<size_t>& fromParts, void* to,
                        const std::vector<size_t>& toParts) = 0;

  // From now on, whatever would have to wait for the peer stalls at once.
  virtual void abandon(int peer) = 0;
  // Drops the connections, with any data still under way.
  virtual void cut() = 0;
};

struct MeshOptions {
  int rank;
  int size;
  Duration waitLimit;  // for each wait inside a collective
  // A connected socket that does not block. The engine asks once for each peer, and closes it in the end.
  std::function<int(int peer)> takeSocket;
};

// The engine's one export.
extern "C" __attribute__((visibility("default"))) Mesh* foothillOpenMesh(const MeshOptions& options);

}  // namespace foothill::hccl
