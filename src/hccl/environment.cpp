#include "hccl/environment.h"

#include <arpa/inet.h>
#include <hccl/hccl_types.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <netdb.h>

#include <charconv>
#include <cmath>
#include <sstream>

#include "base/error.h"
#include "base/settings.h"

namespace foothill::hccl {
namespace {

double numberIn(const char* name, double fallback, double least, double most, const char* valid) {
  const std::string_view text = variable(name);
  if (text.empty()) return fallback;
  double value = NAN;
  const char* end = text.data() + text.size();
  const bool isNumber = std::from_chars(text.data(), end, value).ptr == end;
  if (!isNumber || !(value >= least && value <= most))
    fail(HCCL_E_PARA, "{} is {}, but must be {}", name, quoted(text), valid);
  return value;
}

Duration ofSeconds(double seconds) { return std::chrono::ceil<Duration>(std::chrono::duration<double>(seconds)); }

// The filter is a list of prefixes, or of whole names after "=". A leading "^" turns it round.
bool passesFilter(std::string_view interface, std::string_view filter) {
  const bool excludes = filter.starts_with('^');
  filter.remove_prefix(excludes ? 1 : 0);
  const bool isExact = filter.starts_with('=');
  filter.remove_prefix(isExact ? 1 : 0);
  std::istringstream list{std::string(filter)};
  for (std::string entry; std::getline(list >> std::ws, entry, ',');) {
    entry.erase(entry.find_last_not_of(' ') + 1);
    if (!entry.empty() && (isExact ? interface == entry : interface.starts_with(entry))) return !excludes;
  }
  return excludes;
}

std::string hostOfInterface(std::string_view filter) {
  ifaddrs* first = nullptr;
  if (getifaddrs(&first) != 0) fail(HCCL_E_SYSCALL, "the network interfaces cannot be listed");
  const std::unique_ptr<ifaddrs, void (*)(ifaddrs*)> list(first, freeifaddrs);
  // The least of these wins: loopback comes last, IPv4 before IPv6, and then the order of the names.
  std::optional<std::tuple<bool, int, std::string, std::string>> best;
  for (const ifaddrs* entry = first; entry != nullptr; entry = entry->ifa_next) {
    if (entry->ifa_addr == nullptr || (entry->ifa_flags & IFF_UP) == 0 || !passesFilter(entry->ifa_name, filter))
      continue;
    const int family = entry->ifa_addr->sa_family;
    char host[NI_MAXHOST];
    const socklen_t length = family == AF_INET ? sizeof(sockaddr_in) : sizeof(sockaddr_in6);
    if (getnameinfo(entry->ifa_addr, length, host, sizeof host, nullptr, 0, NI_NUMERICHOST) != 0) continue;
    if (!asNumericHost(host)) continue;  // link-local, and so of no use to another host as it stands
    const std::tuple<bool, int, std::string, std::string> candidate(isLoopback(host), family, entry->ifa_name, host);
    if (!best || candidate < *best) best = candidate;
  }
  if (!best)
    fail(HCCL_E_PARA, "HCCL_SOCKET_IFNAME is {}, but no interface that is up and has an address fits that",
         quoted(filter));
  return std::get<3>(*best);
}

}  // namespace

Duration connectTimeout() {
  return ofSeconds(numberIn("HCCL_CONNECT_TIMEOUT", 120, 0.001, INT32_MAX, "a positive number of seconds"));
}

Duration execTimeout() {
  const double seconds = numberIn("HCCL_EXEC_TIMEOUT", 1836, 0, INT32_MAX, "a number of seconds, or 0 for no limit");
  return seconds > 0 ? ofSeconds(seconds) : kEndless;
}

uint16_t basePort() {
  return static_cast<uint16_t>(numberIn("HCCL_IF_BASE_PORT", 60000, 1024, UINT16_MAX, "a port from 1024 to 65535"));
}

std::optional<std::string> asNumericHost(const std::string& text) {
  for (const int family : {AF_INET, AF_INET6}) {
    in6_addr address{};
    char spelling[INET6_ADDRSTRLEN];
    if (inet_pton(family, text.c_str(), &address) != 1) continue;
    // Or loopback could go unrecognised.
    if (IN6_IS_ADDR_V4MAPPED(&address)) return inet_ntop(AF_INET, &address.s6_addr[12], spelling, sizeof spelling);
    return inet_ntop(family, &address, spelling, sizeof spelling);
  }
  return {};
}

std::string ownHost() {
  if (const std::string text(variable("HCCL_IF_IP")); !text.empty()) {
    const std::optional<std::string> host = asNumericHost(text);
    if (!host || host == "0.0.0.0" || host == "::") {
      fail(HCCL_E_PARA, "HCCL_IF_IP is {}, but must be one IPv4 or IPv6 address of this machine", quoted(text));
    }
    return *host;
  }
  const std::string_view filter = variable("HCCL_SOCKET_IFNAME");
  return filter.empty() ? "127.0.0.1" : hostOfInterface(filter);
}

}  // namespace foothill::hccl
