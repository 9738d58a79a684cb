#include "hccl/rank_table.h"

#include <charconv>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <map>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "hccl/environment.h"

namespace foothill::hccl {
namespace {

using Json = nlohmann::json;

// A rank's entry, and that of the server which holds it.
struct Seat {
  const Json* device;
  const Json* server;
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

// Tables have their numbers with and without quotation marks.
std::optional<int> numberAt(const Json& entry, const char* key, int most) {
  if (!entry.contains(key)) return {};
  const std::string text = entry[key].is_string() ? entry[key].get<std::string>() : entry[key].dump();
  int number = -1;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data(), end, number).ptr != end || number < 0 || number > most) {
    fail(HCCL_E_PARA, "{} is {}, but must be a whole number from 0 to {}", key, quoted(text), most);
  }
  return number;
}

std::map<int, Seat> seatsOf(const Json& table) {
  std::map<int, Seat> seats;
  const auto add = [&](const Json& device, const Json& server, bool countsInOrder) {
    std::optional<int> rank = numberAt(device, "rank_id", kMaxRanks - 1);
    if (!rank && countsInOrder && seats.size() < kMaxRanks) rank = static_cast<int>(seats.size());
    if (!rank) fail(HCCL_E_PARA, "a device has no rank_id");
    if (!seats.try_emplace(*rank, Seat{&device, &server}).second)
      fail(HCCL_E_PARA, "two devices have the rank_id {}", *rank);
  };
  if (table.contains("server_list")) {
    for (const Json& server : table["server_list"]) {
      for (const Json& device : server.at("device")) add(device, server, false);
    }
  } else if (table.contains("rank_list")) {
    for (const Json& device : table["rank_list"]) add(device, device, false);
  } else if (table.contains("group_list")) {
    for (const Json& server : table["group_list"].at(0).at("instance_list")) {
      for (const Json& device : server.at("devices")) add(device, server, true);
    }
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
    const Json value = zero.server->value(key, Json());
    if (const auto given = asNumericHost(value.is_string() ? value.get<std::string>() : "")) return *given;
  }
  if (own.server == own.device) return host;  // a rank_list names no servers
  fail(HCCL_E_PARA, "the server of rank 0 needs a host_ip, at which other servers can reach it");
}

RankTable interpret(const Json& table, uint32_t rank) {
  const std::map<int, Seat> seats = seatsOf(table);
  if (const std::string status = table.value("status", "completed"); status != "completed") {
    fail(HCCL_E_PARA, "its status is {}, but must be \"completed\"", quoted(status));
  }
  if (rank >= seats.size()) fail(HCCL_E_PARA, "it has {} ranks, so rank may not be {}", seats.size(), rank);
  const Seat& zero = seats.at(0);
  const int port = numberAt(*zero.device, "host_port", UINT16_MAX).value_or(0);
  const Endpoint hub{hostOfRankZero(zero, seats.at(static_cast<int>(rank))),
                     port > 0 ? static_cast<uint16_t>(port) : basePort()};
  return {static_cast<int>(seats.size()), {hub, format("{:016x}", std::hash<std::string>()(table.dump())), true}};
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
