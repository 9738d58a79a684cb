#pragma once

#include <optional>
#include <string>

#include "hccl/mesh.h"

// The HCCL_ variables. They are read whenever a communicator is made, and a bad one fails with HCCL_E_PARA.
namespace foothill::hccl {

// What a timeout of 0 stands for.
inline constexpr Duration kEndless = std::chrono::seconds(INT32_MAX);

Duration connectTimeout();
Duration execTimeout();

// The numeric address that this process listens on: loopback, unless HCCL_IF_IP or HCCL_SOCKET_IFNAME says otherwise.
std::string ownHost();
// Where rank 0 of a rank table listens, if the table does not say.
uint16_t basePort();

// A numeric IPv4 or IPv6 address in its usual spelling, or nothing if the text is not one.
std::optional<std::string> asNumericHost(const std::string& text);
inline bool isLoopback(const std::string& host) { return host.starts_with("127.") || host == "::1"; }

inline double inSeconds(Duration time) { return std::chrono::duration<double>(time).count(); }

}  // namespace foothill::hccl
