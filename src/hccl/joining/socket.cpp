#include "hccl/joining/socket.h"

#include <fcntl.h>
#include <hccl/hccl_types.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <thread>

#include "base/error.h"
#include "base/fork.h"
#include "base/immortal.h"
#include "hccl/environment.h"

namespace foothill::hccl {
namespace {

// The engine closes the descriptors that it is given, so the inode tells whether a number still means our socket.
struct OwnSockets {
  std::map<int, ino_t> inodes;
};

ino_t inodeOfSocket(int descriptor) {
  struct stat status = {};
  return fstat(descriptor, &status) == 0 && S_ISSOCK(status.st_mode) ? status.st_ino : 0;
}

// Each number stays taken, by a socket that leads nowhere, since the child's objects may still close it.
void letGoOfSockets() {
  for (const auto& [descriptor, inode] : immortal<OwnSockets>().inodes) {
    if (inodeOfSocket(descriptor) != inode) continue;
    close(descriptor);
    const int blank = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (blank == descriptor) continue;
    dup3(blank, descriptor, O_CLOEXEC);
    close(blank);
  }
}

constexpr ForkHandlers kLetGoOfSockets{.inChild = letGoOfSockets};

std::string localNameOf(const Endpoint& endpoint) { return format("foothill-hccl-{}-{}", geteuid(), endpoint.port); }

struct Address {
  explicit Address(const Endpoint& endpoint) {
    if (isLoopback(endpoint.host)) {
      // After a NUL, the name is not a file's, and goes with the socket.
      const size_t letters = localNameOf(endpoint).copy(local.sun_path + 1, sizeof local.sun_path - 1);
      local.sun_family = AF_UNIX;
      length = offsetof(sockaddr_un, sun_path) + 1 + letters;
      return;
    }
    const addrinfo hints{.ai_flags = AI_NUMERICHOST | AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
    addrinfo* found = nullptr;
    if (getaddrinfo(endpoint.host.c_str(), std::to_string(endpoint.port).c_str(), &hints, &found) != 0)
      fail(HCCL_E_PARA, "{} is not an address", quoted(endpoint.host));
    length = found->ai_addrlen;
    std::memcpy(&internet, found->ai_addr, length);
    freeaddrinfo(found);
  }

  union {
    sockaddr_un local = {};
    sockaddr_in6 internet;  // IPv4 is shorter, and has its port in the same place
    sockaddr any;
  };
  socklen_t length;
};

template <class Value>
Value optionOf(const Socket& socket, int name, Value value) {
  socklen_t length = sizeof value;
  getsockopt(socket.descriptor(), SOL_SOCKET, name, &value, &length);
  return value;
}

bool leadsToAnotherUser(const Socket& socket) {
  constexpr auto kNobody = static_cast<uid_t>(-1);
  return optionOf<int>(socket, SO_DOMAIN, AF_UNIX) == AF_UNIX &&
         optionOf(socket, SO_PEERCRED, ucred{.uid = kNobody}).uid != geteuid();
}

}  // namespace

std::string describe(const Endpoint& endpoint) {
  return isLoopback(endpoint.host) ? format("the local socket @{}", localNameOf(endpoint))
                                   : format("{} port {}", endpoint.host, endpoint.port);
}

Socket::~Socket() {
  const int cause = errno;
  if (isOpen()) close(descriptor_);
  errno = cause;
}

template <class Open>
Socket Socket::opened(Open open) {
  atFork(Part::kSockets, kLetGoOfSockets);
  const PartLock lock(Part::kSockets);
  Socket result;
  result.descriptor_ = open(SOCK_NONBLOCK | SOCK_CLOEXEC);
  if (!result.isOpen()) return result;
  immortal<OwnSockets>().inodes[result.descriptor_] = inodeOfSocket(result.descriptor_);
  const int on = 1;
  setsockopt(result.descriptor_, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  setsockopt(result.descriptor_, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  return result;
}

Socket Socket::ofFamily(int family) {
  Socket result = opened([&](int flags) { return socket(family, SOCK_STREAM | flags, 0); });
  if (!result.isOpen()) fail(HCCL_E_SYSCALL, "no socket could be opened: {}", std::strerror(errno));
  return result;
}

Socket Socket::listenOn(Endpoint& endpoint) {
  const bool isLocal = isLoopback(endpoint.host);
  // Above any port that a rank table can name.
  if (isLocal && endpoint.port == 0) endpoint.port = randomWord() | uint64_t{1} << 16;
  Address address(endpoint);
  Socket listener = ofFamily(address.any.sa_family);
  if (bind(listener.descriptor_, &address.any, address.length) != 0 || listen(listener.descriptor_, SOMAXCONN) != 0) {
    const bool isTaken = errno == EADDRINUSE;
    const char* cause = std::strerror(errno);
    fail(HCCL_E_TCP_CONNECT, "cannot listen on {}: {} ({})", endpoint, cause,
         isTaken ? "HCCL_IF_BASE_PORT or the rank table's host_port chooses another" : "see HCCL_IF_IP");
  }
  if (isLocal) return listener;
  getsockname(listener.descriptor_, &address.any, &address.length);
  endpoint.port = ntohs(address.internet.sin6_port);
  return listener;
}

Socket Socket::connectTo(const Endpoint& endpoint, Clock::time_point deadline) {
  const Address address(endpoint);
  Socket client = ofFamily(address.any.sa_family);
  while (connect(client.descriptor_, &address.any, address.length) != 0 && errno != EINPROGRESS) {
    // A local listener's queue is full.
    if (errno != EAGAIN || Clock::now() >= deadline) return {};
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  errno = client.becomesReady(POLLOUT, deadline) ? optionOf(client, SO_ERROR, EIO) : ETIMEDOUT;
  if (errno != 0) return {};
  if (leadsToAnotherUser(client)) fail(HCCL_E_TCP_CONNECT, "a process of another user has taken {}", endpoint);
  return client;
}

Socket Socket::accept() const {
  Socket caller = opened([&](int flags) { return accept4(descriptor_, nullptr, nullptr, flags); });
  if (!caller.isOpen() || !leadsToAnotherUser(caller)) return caller;
  errno = EPERM;
  return {};
}

bool Socket::becomesReady(short events, Clock::time_point deadline) const {
  pollfd entry = watchFor(events);
  return anyBecomesReady({&entry, 1}, deadline);
}

void Socket::shutDown() const { shutdown(descriptor_, SHUT_RDWR); }

bool anyBecomesReady(std::span<pollfd> entries, Clock::time_point deadline) {
  do {
    const int64_t left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now()).count();
    if (poll(entries.data(), entries.size(), static_cast<int>(std::clamp<int64_t>(left, 0, INT32_MAX))) > 0)
      return true;
  } while (Clock::now() < deadline);
  return false;
}

uint64_t randomWord() {
  uint64_t word = 0;
  if (getentropy(&word, sizeof word) != 0) fail(HCCL_E_SYSCALL, "the system gives no random numbers");
  return word;
}

}  // namespace foothill::hccl
