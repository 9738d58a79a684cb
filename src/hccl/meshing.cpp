#include "hccl/meshing.h"

#include <algorithm>

#include "base/error.h"
#include "base/log.h"
#include "hccl/engine.h"

namespace foothill::hccl {
namespace {

// Returns what went wrong, or nothing. `passwords` are those to give, and `wanted` those to expect.
std::string tryToConnect(Mesh& mesh, const MeshOptions& options, const std::vector<std::string>& addresses,
                         std::vector<std::string> passwords, const std::vector<std::string>& wanted) {
  std::string trouble;
  std::vector<std::string> given(options.size);
  std::vector<Message> messages;
  for (int peer = 0; peer < options.size; ++peer) {
    if (peer == options.rank) continue;
    try {
      mesh.connect(peer, addresses[peer]);
    } catch (const std::exception& error) {
      // The remaining peers are waiting, and would learn of this only by a timeout.
      trouble = format("rank {} cannot connect to rank {}: {}", options.rank, peer, error.what());
    }
    given[peer].resize(wanted[peer].size());
    messages.push_back({peer, false, slotFor(Purpose::kPassword), given[peer].data(), given[peer].size()});
    messages.push_back({peer, true, slotFor(Purpose::kPassword), passwords[peer].data(), passwords[peer].size()});
  }
  if (!trouble.empty()) return trouble;
  try {
    exchangeAll(mesh, messages, options.connectLimit);
  } catch (const Stalled& stalled) {
    return format("rank {} hears nothing from {}", options.rank, nameRanks(stalled.peers));
  }
  given[options.rank] = wanted[options.rank];
  return given == wanted ? "" : format("a stranger connected to rank {}", options.rank);
}

}  // namespace

void exchangeAll(Mesh& mesh, const std::vector<Message>& messages, Duration limit) {
  std::vector<std::unique_ptr<Mesh::Posted>> posted;
  posted.reserve(messages.size());
  for (const Message& message : messages) posted.push_back(mesh.post(message));
  for (const auto& message : posted) message->wait(limit);
}

// For a moment each of the engine's ports takes the first caller, whoever it is. So each connection has to prove
// itself with a password that went through the hub, and if any fails, all ranks start again on new ports.
std::unique_ptr<Mesh> connectRanks(Membership& membership, const MeshOptions& options) {
  constexpr int kAttempts = 5;
  std::string trouble;
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    membership.extendDeadline(3 * options.connectLimit);
    std::vector<std::string> wanted(options.size);
    std::generate(wanted.begin(), wanted.end(), randomToken);
    const std::vector<std::string> passwords = membership.round(wanted);

    std::unique_ptr<Mesh> mesh = openMesh(options);
    std::vector<std::string> addresses(options.size);
    for (int peer = 0; peer < options.size; ++peer) {
      if (peer != options.rank) addresses[peer] = mesh->addressFor(peer);
    }
    trouble = tryToConnect(*mesh, options, membership.round(addresses), passwords, wanted);
    if (!trouble.empty()) mesh->cut();

    const std::vector<std::string> verdicts = membership.round(std::vector(options.size, trouble));
    trouble = *std::max_element(verdicts.begin(), verdicts.end());
    if (trouble.empty()) return mesh;
    writeLog(LogLevel::kWarning, format("an attempt to connect the ranks failed: {}", trouble));
  }
  fail(HCCL_E_TCP_CONNECT, "{}", trouble);
}

}  // namespace foothill::hccl
