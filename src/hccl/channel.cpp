#include "hccl/channel.h"

#include <hccl/hccl_types.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <unistd.h>

#include <cstring>
#include <nlohmann/json.hpp>

#include "base/error.h"

namespace foothill::hccl {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Note, kind, rank, number, texts)

namespace {

using AddressInfo = std::unique_ptr<addrinfo, void (*)(addrinfo*)>;

AddressInfo addressOf(const Endpoint& endpoint) {
  const addrinfo hints{.ai_flags = AI_NUMERICHOST | AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (getaddrinfo(endpoint.host.c_str(), std::to_string(endpoint.port).c_str(), &hints, &found) != 0) {
    fail(HCCL_E_PARA, "{} is not an address", quoted(endpoint.host));
  }
  return {found, freeaddrinfo};
}

Socket withOptions(int descriptor) {
  const int on = 1;
  setsockopt(descriptor, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  setsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  return Socket(descriptor);
}

Socket socketFor(const addrinfo& address) {
  const int descriptor = socket(address.ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
  if (descriptor < 0) fail(HCCL_E_SYSCALL, "no socket could be opened: {}", std::strerror(errno));
  return withOptions(descriptor);
}

bool becomesReady(const Socket& socket, short events, Clock::time_point deadline) {
  pollfd entry{socket.descriptor(), events, 0};
  do {
    const int64_t left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now()).count();
    if (poll(&entry, 1, static_cast<int>(std::clamp<int64_t>(left, 0, INT32_MAX))) > 0) return true;
  } while (Clock::now() < deadline);
  return false;
}

}  // namespace

std::string describe(const Endpoint& endpoint) { return format("{} port {}", endpoint.host, endpoint.port); }

Socket::~Socket() {
  const int cause = errno;
  if (isOpen()) close(descriptor_);
  errno = cause;
}

Socket Socket::listenOn(Endpoint& endpoint) {
  const AddressInfo address = addressOf(endpoint);
  Socket listener = socketFor(*address);
  if (bind(listener.descriptor_, address->ai_addr, address->ai_addrlen) != 0 ||
      listen(listener.descriptor_, SOMAXCONN) != 0) {
    const bool isTaken = errno == EADDRINUSE;
    const char* cause = std::strerror(errno);
    fail(HCCL_E_TCP_CONNECT, "cannot listen on {}: {} ({})", endpoint, cause,
         isTaken ? "HCCL_IF_BASE_PORT or the rank table's host_port chooses another" : "see HCCL_IF_IP");
  }
  sockaddr_in6 bound{};  // IPv4 has its port in the same place
  socklen_t length = sizeof bound;
  getsockname(listener.descriptor_, reinterpret_cast<sockaddr*>(&bound), &length);
  endpoint.port = ntohs(bound.sin6_port);
  return listener;
}

Socket Socket::connectTo(const Endpoint& endpoint, Clock::time_point deadline) {
  const AddressInfo address = addressOf(endpoint);
  Socket client = socketFor(*address);
  if (connect(client.descriptor_, address->ai_addr, address->ai_addrlen) != 0 && errno != EINPROGRESS) return Socket();
  int cause = ETIMEDOUT;
  socklen_t length = sizeof cause;
  if (becomesReady(client, POLLOUT, deadline)) getsockopt(client.descriptor_, SOL_SOCKET, SO_ERROR, &cause, &length);
  errno = cause;
  return cause == 0 ? std::move(client) : Socket();
}

Socket Socket::accept() const {
  return withOptions(accept4(descriptor_, nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC));
}

void Socket::shutDown() const { shutdown(descriptor_, SHUT_RDWR); }

// A note travels as its length and then its MessagePack form.
void Channel::send(const Note& note) const {
  std::string body;
  nlohmann::json::to_msgpack(note, body);
  const uint32_t length = htonl(static_cast<uint32_t>(body.size()));
  const std::string frame = std::string(reinterpret_cast<const char*>(&length), sizeof length) + body;
  const auto deadline = Clock::now() + std::chrono::seconds(10);
  for (size_t sent = 0; sent < frame.size();) {
    const ssize_t count = ::send(socket_.descriptor(), frame.data() + sent, frame.size() - sent, MSG_NOSIGNAL);
    if (count >= 0) {
      sent += count;
    } else if (errno != EAGAIN || !becomesReady(socket_, POLLOUT, deadline)) {
      return socket_.shutDown();
    }
  }
}

bool Channel::readUpTo(size_t bytes, Clock::time_point deadline) {
  while (unread_.size() < bytes && !hasEnded_ && becomesReady(socket_, POLLIN, deadline)) {
    char chunk[4096];
    const ssize_t count = recv(socket_.descriptor(), chunk, std::min(sizeof chunk, bytes - unread_.size()), 0);
    if (count > 0) unread_.append(chunk, count);
    hasEnded_ = count == 0 || (count < 0 && errno != EAGAIN);
  }
  return unread_.size() >= bytes;
}

std::optional<Note> Channel::receive(Clock::time_point deadline, size_t mostBytes) {
  uint32_t length = 0;
  if (hasEnded_ || !readUpTo(sizeof length, deadline)) return {};
  std::memcpy(&length, unread_.data(), sizeof length);
  length = ntohl(length);
  hasEnded_ = length > mostBytes;
  if (hasEnded_ || !readUpTo(sizeof length + length, deadline)) return {};
  try {
    return nlohmann::json::from_msgpack(std::exchange(unread_, {}).substr(sizeof length)).get<Note>();
  } catch (const nlohmann::json::exception&) {
    hasEnded_ = true;
    return {};
  }
}

}  // namespace foothill::hccl
