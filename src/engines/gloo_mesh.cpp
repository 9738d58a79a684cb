// A Mesh on Gloo's collectives.
#include <gloo/allgatherv.h>
#include <gloo/allreduce.h>
#include <gloo/alltoallv.h>
#include <gloo/broadcast.h>
#include <gloo/reduce.h>
#include <gloo/scatter.h>
#include <gloo/transport/context.h>

#include <algorithm>
#include <mutex>
#include <set>

#include "engines/gloo_transport.h"

namespace foothill::hccl {
namespace {

using gloo::transport::UnboundBuffer;

// Gloo's errors do not say which rank they concern, and its waits miss a peer that dies in the middle of a message.
// So its algorithms are given this transport, whose buffers know whom they wait for and can be woken.
class WatchedTransport final : public gloo::transport::Context {
 public:
  explicit WatchedTransport(std::shared_ptr<gloo::transport::Context> inner)
      : Context(inner->rank, inner->size), inner_(std::move(inner)) {}

  std::unique_ptr<gloo::transport::Pair>& getPair(int peer) override { return inner_->getPair(peer); }
  std::unique_ptr<gloo::transport::Pair>& createPair(int peer) override { return inner_->createPair(peer); }
  std::unique_ptr<UnboundBuffer> createUnboundBuffer(void* data, size_t bytes) override {
    return std::make_unique<Buffer>(*this, data, bytes);
  }

  void abandon(int peer) {
    const std::lock_guard held(watch_);
    if (!abandoned_.insert(peer).second) return;
    for (UnboundBuffer* buffer : buffers_) {
      buffer->abortWaitRecv();
      buffer->abortWaitSend();
    }
  }

 private:
  class Buffer final : public UnboundBuffer {
   public:
    Buffer(WatchedTransport& owner, void* data, size_t bytes)
        : UnboundBuffer(data, bytes), owner_(owner), inner_(owner.inner_->createUnboundBuffer(data, bytes)) {
      const std::lock_guard held(owner_.watch_);
      owner_.buffers_.insert(inner_.get());
    }
    ~Buffer() override {
      const std::lock_guard held(owner_.watch_);
      owner_.buffers_.erase(inner_.get());
    }

    void send(int peer, uint64_t slot, size_t offset, size_t bytes) override {
      start(receivers_, peer, [&] { inner_->send(peer, slot, offset, bytes); });
    }
    void recv(int peer, uint64_t slot, size_t offset, size_t bytes) override {
      start(senders_, peer, [&] { inner_->recv(peer, slot, offset, bytes); });
    }
    void recv(std::vector<int> peers, uint64_t slot, size_t offset, size_t bytes) override {
      start(senders_, peers.at(0), [&] { inner_->recv(peers, slot, offset, bytes); });
    }
    bool waitSend(int* peer, Duration limit) override {
      return await(receivers_, peer, limit, [&](int* done, Duration time) { return inner_->waitSend(done, time); });
    }
    bool waitRecv(int* peer, Duration limit) override {
      return await(senders_, peer, limit, [&](int* done, Duration time) { return inner_->waitRecv(done, time); });
    }
    void abortWaitSend() override { inner_->abortWaitSend(); }
    void abortWaitRecv() override { inner_->abortWaitRecv(); }

   private:
    template <class Start>
    static void start(std::vector<int>& pending, int peer, Start begin) {
      pending.push_back(peer);
      try {
        begin();
      } catch (const std::exception&) {
        throw Stalled({peer}, false);
      }
    }

    template <class Wait>
    bool await(std::vector<int>& pending, int* peer, Duration limit, Wait wait) {
      if (limit == gloo::transport::kUnsetTimeout) limit = owner_.getTimeout();
      const auto began = std::chrono::steady_clock::now();
      int done = -1;
      try {
        // What has already arrived from an abandoned peer still counts.
        while (!wait(&done, owner_.hasAbandoned(pending) ? Duration(1) : limit)) continue;
      } catch (const std::exception&) {
        throw Stalled(pending, std::chrono::duration_cast<Duration>(std::chrono::steady_clock::now() - began) >= limit);
      }
      if (const auto found = std::find(pending.begin(), pending.end(), done); found != pending.end())
        pending.erase(found);
      if (peer != nullptr) *peer = done;
      return true;
    }

    WatchedTransport& owner_;
    const std::unique_ptr<UnboundBuffer> inner_;
    std::vector<int> senders_;
    std::vector<int> receivers_;
  };

  bool hasAbandoned(const std::vector<int>& peers) {
    const std::lock_guard held(watch_);
    return std::any_of(peers.begin(), peers.end(), [&](int peer) { return abandoned_.contains(peer); });
  }

  const std::shared_ptr<gloo::transport::Context> inner_;
  std::mutex watch_;
  std::set<UnboundBuffer*> buffers_;
  std::set<int> abandoned_;
};

class WatchedContext final : public gloo::Context {
 public:
  explicit WatchedContext(const MeshOptions& options) : Context(options.rank, options.size) {
    transportContext_ = std::make_shared<WatchedTransport>(transportOver(options));
    transportContext_->setTimeout(options.waitLimit);
    setTimeout(options.waitLimit);
  }

  WatchedTransport& transport() { return static_cast<WatchedTransport&>(*transportContext_); }
};

class PostedMessage final : public Mesh::Posted {
 public:
  PostedMessage(gloo::Context& context, const Message& message)
      : buffer_(context.createUnboundBuffer(message.data, message.bytes)), sends_(message.sends) {
    const uint64_t slot = message.slot | uint64_t{1} << 63;  // apart from the slots of Gloo's collectives
    if (sends_) {
      buffer_->send(message.peer, slot);
    } else {
      buffer_->recv(message.peer, slot);
    }
  }

  void wait(Duration limit) override { sends_ ? buffer_->waitSend(limit) : buffer_->waitRecv(limit); }

 private:
  const std::unique_ptr<UnboundBuffer> buffer_;
  const bool sends_;
};

uint8_t* asBytes(void* data) { return static_cast<uint8_t*>(data); }

// Gloo takes the size of an element from a type.
template <class Options>
void setElements(Options& options, void* data, size_t count, size_t elementBytes, const Combine& combine) {
  if (elementBytes == 1) options.setOutput(asBytes(data), count);
  if (elementBytes == 2) options.setOutput(static_cast<uint16_t*>(data), count);
  if (elementBytes == 4) options.setOutput(static_cast<uint32_t*>(data), count);
  if (elementBytes == 8) options.setOutput(static_cast<uint64_t*>(data), count);
  options.setReduceFunction(combine);
}

class GlooMesh final : public Mesh {
 public:
  explicit GlooMesh(const MeshOptions& options) : context_(std::make_shared<WatchedContext>(options)) {}

  std::unique_ptr<Posted> post(const Message& message) override {
    return std::make_unique<PostedMessage>(*context_, message);
  }

  void allReduce(void* data, size_t count, size_t elementBytes, const Combine& combine) override {
    gloo::AllreduceOptions options(context_);
    setElements(options, data, count, elementBytes, combine);
    gloo::allreduce(options);
  }

  void reduce(void* data, size_t count, size_t elementBytes, const Combine& combine, int root) override {
    gloo::ReduceOptions options(context_);
    setElements(options, data, count, elementBytes, combine);
    options.setRoot(root);
    gloo::reduce(options);
  }

  void broadcast(void* data, size_t bytes, int root) override {
    gloo::BroadcastOptions options(context_);
    options.setOutput(asBytes(data), bytes);
    options.setRoot(root);
    gloo::broadcast(options);
  }

  void scatter(void* from, void* to, size_t partBytes, int root) override {
    gloo::ScatterOptions options(context_);
    if (context_->rank == root) {
      std::vector<uint8_t*> parts(context_->size);
      for (size_t rank = 0; rank < parts.size(); ++rank) parts[rank] = asBytes(from) + rank * partBytes;
      options.setInputs(parts, partBytes);
    }
    options.setOutput(asBytes(to), partBytes);
    options.setRoot(root);
    gloo::scatter(options);
  }

  void allGather(void* data, const std::vector<size_t>& parts) override {
    gloo::AllgathervOptions options(context_);
    options.setOutput(asBytes(data), parts);
    gloo::allgatherv(options);
  }

  void allToAll(void* from, const std::vector<size_t>& fromParts, void* to,
                const std::vector<size_t>& toParts) override {
    gloo::AlltoallvOptions options(context_);
    options.setInput(asBytes(from), std::vector<int64_t>(fromParts.begin(), fromParts.end()));
    options.setOutput(asBytes(to), std::vector<int64_t>(toParts.begin(), toParts.end()));
    gloo::alltoallv(options);
  }

  void abandon(int peer) override { context_->transport().abandon(peer); }
  void cut() override { context_->closeConnections(); }

 private:
  const std::shared_ptr<WatchedContext> context_;
};

}  // namespace

Mesh* foothillOpenMesh(const MeshOptions& options) { return new GlooMesh(options); }

}  // namespace foothill::hccl
