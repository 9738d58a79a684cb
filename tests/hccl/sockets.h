// The sockets of the test's own process, and callers for them.
#pragma once

#include <netinet/in.h>
#include <sys/un.h>

#include <string>
#include <vector>

namespace foothill::test {

struct SocketAddress {
  // Where the library listens for this port of loopback.
  static SocketAddress ofLocalPort(const std::string& port);

  // Without its leading NUL. Empty for a TCP address.
  std::string localName() const;

  union {
    sockaddr_un local = {};
    sockaddr_in internet;
    sockaddr any;
  };
  socklen_t length = sizeof local;
};

std::vector<SocketAddress> listenersOfThisProcess();
// These two give a descriptor whose calls time out.
int listenAt(const SocketAddress& address);
// Sends the bytes, and leaves the connection open. Negative if nobody answers.
int intrude(const SocketAddress& address, const std::string& bytes);
// What comes next. Empty if the other end has closed.
std::string receiveFrom(int descriptor);

// A port number that no other test on this machine is given meanwhile.
class ReservedPort {
 public:
  ReservedPort();
  ReservedPort(const ReservedPort&) = delete;
  ~ReservedPort();

  std::string text() const { return std::to_string(ntohs(address_.internet.sin_port)); }

 private:
  int descriptor_;
  SocketAddress address_;
};

}  // namespace foothill::test
