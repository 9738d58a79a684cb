// Gloo's own way to connect takes any caller, and then believes what it sends. It has no way to be given a socket, so
// this reaches into its classes.
#include "engines/gloo_transport.h"

#include <gloo/transport/tcp/context.h>
#include <gloo/transport/tcp/device.h>
#include <gloo/transport/tcp/pair.h>
#include <sys/epoll.h>
#include <unistd.h>

#if __has_include(<gloo/transport/tcp/listener.h>)
#include <gloo/transport/tcp/listener.h>
#define FOOTHILL_GLOO_DEVICE_LISTENS  // before 2023, each pair does instead
#endif

#include <utility>

namespace foothill::hccl {
namespace {

namespace tcp = gloo::transport::tcp;

// Gloo's constructors insist on listening. This is loopback's broadcast address, which TCP can bind but never connects
// to, so nobody gets in before the listener is closed.
constexpr const char* kUnreachableHost = "127.255.255.255";

#ifdef FOOTHILL_GLOO_DEVICE_LISTENS
void closeListener(tcp::Device& device);

// An explicit instantiation may name private members.
template <auto kListener, auto kSocket>
struct ListenerCloser {
  friend void closeListener(tcp::Device& device) { (*(device.*kListener).*kSocket).reset(); }
};
template struct ListenerCloser<&tcp::Device::listener_, &tcp::Listener::listener_>;
#else
void closeListener(tcp::Device& /*device*/) {}
#endif

class ConnectedPair final : public tcp::Pair {
 public:
  ConnectedPair(tcp::Context& context, tcp::Device& device, int peer, const MeshOptions& options)
      : Pair(&context, &device, peer, options.waitLimit) {
    const std::lock_guard held(m_);
    const int listener = std::exchange(fd_, options.takeSocket(peer));
    if (listener >= 0) ::close(listener);
    peer_ = self_;  // for Gloo's messages, which would read it uninitialised
    device.registerDescriptor(fd_, EPOLLIN, this);
    state_ = CONNECTED;
  }
};

}  // namespace

std::shared_ptr<gloo::transport::Context> transportOver(const MeshOptions& options) {
  const auto device = std::static_pointer_cast<tcp::Device>(tcp::CreateDevice(kUnreachableHost));
  closeListener(*device);
  const auto context = std::make_shared<tcp::Context>(device, options.rank, options.size);
  for (int peer = 0; peer < options.size; ++peer) {
    if (peer != options.rank)
      context->getPair(peer) = std::make_unique<ConnectedPair>(*context, *device, peer, options);
  }
  return context;
}

}  // namespace foothill::hccl
