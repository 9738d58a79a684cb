#include "hccl/joining/rank_table.h"

#include <strings.h>

#include <charconv>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <map>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/text.h"
#include "hccl/environment.h"

namespace foothill::hccl {
namespace {

using Json = nlohmann::json;

// A rank's entry, and that of the server which holds it.
struct Seat {
  const Json* device;
  const Json* server;
  std::string serverName;  // empty in a rank_list
};

Json parseTable(const char* path) {
  constexpr uintmax_t kMostBytes = 16 << 20;
  constexpr int kMostDepth = 32;
  std::error_code error;
  const uintmax_t bytes = std::filesystem::file_size(path, error);
  std::ifstream file;
  if (!error) file.open(path);
  if (!file.is_open())
    fail(HCCL_E_OPEN_FILE_FAILURE, "it cannot be read: {}", error ? error.message() : std::strerror(errno));
  if (bytes > kMostBytes) fail(HCCL_E_PARA, "it has {} bytes, but the limit is {}", bytes, kMostBytes);
  const auto limitDepth = [&](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
    if (depth > kMostDepth) fail(HCCL_E_PARA, "it is nested too deeply");
    return true;
  };
  return Json::parse(file, limitDepth, true, /*ignore_comments=*/true);
}

// A long value is cut short.
std::string excerptOf(const Json& value) {
  constexpr size_t kMostShown = 40;
  const std::string text = value.dump(-1, ' ', /*ensure_ascii=*/true);
  return text.size() > kMostShown ? text.substr(0, kMostShown) + "..." : text;
}

const Json& objectsAt(const Json& entry, const char* key) {
  if (!entry.contains(key)) fail(HCCL_E_PARA, "{} is missing from {}", key, excerptOf(entry));
  const Json& list = entry[key];
  if (!list.is_array() || list.empty())
    fail(HCCL_E_PARA, "{} is {}, but must be a list of one or more objects", key, excerptOf(list));
  for (const Json& member : list) {
    if (!member.is_object()) fail(HCCL_E_PARA, "{} holds {}, but must hold only objects", key, excerptOf(member));
  }
  return list;
}

// Empty if the key is missing.
std::string textAt(const Json& entry, const char* key) {
  const Json value = entry.value(key, Json(""));
  if (!value.is_string()) fail(HCCL_E_PARA, "{} is {}, but must be a string", key, excerptOf(value));
  return std::string(trimmed(value.get_ref<const std::string&>()));
}

// Tables have their numbers with and without quotation marks.
std::optional<int> numberAt(const Json& entry, const char* key, int most) {
  if (!entry.contains(key)) return {};
  const std::string text = entry[key].is_string() ? textAt(entry, key) : entry[key].dump();
  int number = -1;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data(), end, number).ptr != end || number < 0 || number > most) {
    fail(HCCL_E_PARA, "{} is {}, but must be a whole number from 0 to {}", key, excerptOf(entry[key]), most);
  }
  return number;
}

std::map<int, Seat> seatsOf(const Json& table) {
  std::map<int, Seat> seats;
  const auto add = [&](const Seat& seat, bool countsInOrder) {
    std::optional<int> rank = numberAt(*seat.device, "rank_id", kMaxRanks - 1);
    if (!rank && countsInOrder && seats.size() < kMaxRanks) rank = static_cast<int>(seats.size());
    if (!rank) fail(HCCL_E_PARA, "rank_id is missing from {}", excerptOf(*seat.device));
    if (!seats.try_emplace(*rank, seat).second) fail(HCCL_E_PARA, "two devices have the rank_id {}", *rank);
  };
  const auto addServers = [&](const Json& servers, const char* key, bool countsInOrder) {
    for (size_t index = 0; index < servers.size(); ++index) {
      for (const Json& device : objectsAt(servers[index], key))
        add({&device, &servers[index], format("server {}", index)}, countsInOrder);
    }
  };
  if (table.contains("server_list")) {
    addServers(objectsAt(table, "server_list"), "device", false);
  } else if (table.contains("rank_list")) {
    for (const Json& device : objectsAt(table, "rank_list")) add({&device, &device, ""}, false);
  } else if (table.contains("group_list")) {
    addServers(objectsAt(objectsAt(table, "group_list")[0], "instance_list"), "devices", true);
  }
  if (seats.empty()) fail(HCCL_E_PARA, "it lists no rank in a server_list, rank_list or group_list");
  for (int rank = 0; rank < static_cast<int>(seats.size()); ++rank) {
    if (!seats.contains(rank)) fail(HCCL_E_PARA, "it has {} ranks, but none with the rank_id {}", seats.size(), rank);
  }
  return seats;
}

// The addresses of devices belong to the chips' own network, so only that of a server can serve.
std::string hostOfRankZero(const Seat& zero, const Seat& own) {
  std::string host = ownHost();
  if (isLoopback(host) || own.server == zero.server) return host;
  for (const char* key : {"host_ip", "server_id"}) {
    if (const auto given = asNumericHost(textAt(*zero.server, key))) return *given;
  }
  if (own.server == own.device) return host;  // a rank_list names no servers
  fail(HCCL_E_PARA, "the server of rank 0 needs a host_ip, at which other servers can reach it");
}

RankTable interpret(const Json& table, uint32_t rank) {
  const std::map<int, Seat> seats = seatsOf(table);
  if (table.contains("status") && strcasecmp(textAt(table, "status").c_str(), "completed") != 0)
    fail(HCCL_E_PARA, "status is {}, but must be \"completed\"", excerptOf(table["status"]));
  if (rank >= seats.size()) fail(HCCL_E_PARA, "it has {} ranks, so rank may not be {}", seats.size(), rank);
  const Seat& zero = seats.at(0);
  const int port = numberAt(*zero.device, "host_port", UINT16_MAX).value_or(0);
  const Seat& own = seats.at(static_cast<int>(rank));
  const Endpoint hub{hostOfRankZero(zero, own), port > 0 ? static_cast<uint16_t>(port) : basePort()};
  const std::string token = format("{:016x}", std::hash<std::string>()(table.dump()));
  return {static_cast<int>(seats.size()), {hub, token, true}, own.serverName};
}

}  // namespace

RankTable readRankTable(const char* path, uint32_t rank) {
  try {
    return interpret(parseTable(path), rank);
  } catch (const Error& error) {
    fail(error.status(), "the rank table {}: {}", quoted(path), error.what());
  } catch (const Json::exception& error) {
    fail(HCCL_E_PARA, "the rank table {}: {}", quoted(path), quoted(error.what()));
  }
}

}  // namespace foothill::hccl
