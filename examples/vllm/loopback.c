// For the Python of examples/vllm/run: a socket that would listen on every interface listens on loopback alone.
// PyTorch's store asks for them all, whatever address vLLM gives it, and has no setting for that.
#include <netinet/in.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the C library uses reserved names
int bind(int socket, const struct sockaddr* address, socklen_t length) {
  struct sockaddr_in four;
  struct sockaddr_in6 six;
  if (length == sizeof four && address->sa_family == AF_INET) {
    memcpy(&four, address, length);
    if (four.sin_addr.s_addr == htonl(INADDR_ANY)) four.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    address = (const struct sockaddr*)&four;
  } else if (length == sizeof six && address->sa_family == AF_INET6) {
    memcpy(&six, address, length);
    // ::ffff:127.0.0.1, since the store's clients come to 127.0.0.1.
    const struct in6_addr loopback = {.s6_addr = {[10] = 0xff, 0xff, 127, 0, 0, 1}};
    if (IN6_IS_ADDR_UNSPECIFIED(&six.sin6_addr)) six.sin6_addr = loopback;
    address = (const struct sockaddr*)&six;
  }
  return (int)syscall(SYS_bind, socket, address, length);
}
