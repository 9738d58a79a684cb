#include "tests/hccl/sockets.h"

#include <gtest/gtest.h>
#include <unistd.h>

namespace foothill::test {
namespace {

int socketFor(const SocketAddress& address) {
  const int descriptor = socket(address.any.sa_family, SOCK_STREAM, 0);
  const timeval patience{20, 0};
  for (const int option : {SO_SNDTIMEO, SO_RCVTIMEO})
    setsockopt(descriptor, SOL_SOCKET, option, &patience, sizeof patience);
  return descriptor;
}

}  // namespace

SocketAddress SocketAddress::ofLocalPort(const std::string& port) {
  const std::string name = "foothill-hccl-" + std::to_string(getuid()) + "-" + port;
  SocketAddress address;
  address.local.sun_family = AF_UNIX;
  address.length = offsetof(sockaddr_un, sun_path) + 1 + name.copy(address.local.sun_path + 1, name.size());
  return address;
}

std::string SocketAddress::localName() const { return any.sa_family == AF_UNIX ? local.sun_path + 1 : ""; }

std::vector<SocketAddress> listenersOfThisProcess() {
  std::vector<SocketAddress> found;
  for (int descriptor = 0; descriptor < 400; ++descriptor) {
    // A copy, since the library may give the number to another socket between the two questions.
    const int copy = dup(descriptor);
    int listens = 0;
    socklen_t length = sizeof listens;
    SocketAddress address;
    getsockopt(copy, SOL_SOCKET, SO_ACCEPTCONN, &listens, &length);
    if (listens != 0 && getsockname(copy, &address.any, &address.length) == 0) found.push_back(address);
    close(copy);
  }
  return found;
}

int listenAt(const SocketAddress& address) {
  const int listener = socketFor(address);
  EXPECT_EQ(bind(listener, &address.any, address.length), 0);
  EXPECT_EQ(listen(listener, 8), 0);
  return listener;
}

int intrude(const SocketAddress& address, const std::string& bytes) {
  const int client = socketFor(address);
  if (connect(client, &address.any, address.length) != 0) {
    close(client);
    return -1;
  }
  send(client, bytes.data(), bytes.size(), MSG_NOSIGNAL);
  return client;
}

std::string receiveFrom(int descriptor) {
  char bytes[1024];
  const ssize_t count = recv(descriptor, bytes, sizeof bytes, 0);
  EXPECT_FALSE(count < 0 && errno == EAGAIN) << "the connection stays open, and silent";
  return {bytes, static_cast<size_t>(std::max<ssize_t>(count, 0))};
}

ReservedPort::ReservedPort() : descriptor_(socket(AF_INET, SOCK_STREAM, 0)) {
  address_.internet = {AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
  EXPECT_EQ(bind(descriptor_, &address_.any, address_.length), 0);
  getsockname(descriptor_, &address_.any, &address_.length);
}

ReservedPort::~ReservedPort() { close(descriptor_); }

}  // namespace foothill::test
