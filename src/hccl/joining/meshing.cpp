#include "hccl/joining/meshing.h"

#include <cstring>

#include "base/error.h"
#include "hccl/engine.h"
#include "hccl/joining/door.h"

namespace foothill::hccl {
namespace {

Socket callRank(const Membership& membership, int peer, const Invitation& invitation) {
  Channel channel(Socket::connectTo(invitation.door, membership.deadline()));
  if (!channel.socket().isOpen()) {
    fail(HCCL_E_TCP_CONNECT, "rank {} cannot connect to rank {} at {}: {}", membership.rank(), peer, invitation.door,
         std::strerror(errno));
  }
  channel.send({Note::kJoin, membership.rank(), membership.size(), {invitation.token}});
  return std::move(channel).takeSocket();
}

void awaitHigherRanks(Membership& membership, Door& door, std::vector<Socket>& sockets) {
  while (true) {
    std::vector<int> missing;
    for (int peer = membership.rank() + 1; peer < membership.size(); ++peer) {
      if (!sockets[peer].isOpen()) missing.push_back(peer);
    }
    if (missing.empty()) return;
    if (Clock::now() >= membership.deadline()) {
      fail(HCCL_E_TIMEOUT, "{} did not connect to rank {} within HCCL_CONNECT_TIMEOUT", nameRanks(missing),
           membership.rank());
    }
    membership.awaitAny(door.watchList());
    if (std::optional<Door::Arrival> arrival = door.admit())
      sockets.at(arrival->note.rank) = std::move(arrival->channel).takeSocket();
  }
}

// Each rank calls the lower ones.
std::vector<Socket> connectSockets(Membership& membership, const std::string& host) {
  Invitation own{{host, 0}, randomToken()};
  Door door(own.door, own.token);
  const std::vector<std::string> invitations = membership.round(toText(own));
  std::vector<Socket> sockets(membership.size());
  for (int peer = 0; peer < membership.rank(); ++peer)
    sockets[peer] = callRank(membership, peer, invitationIn(invitations[peer]));
  awaitHigherRanks(membership, door, sockets);
  return sockets;
}

}  // namespace

std::unique_ptr<Mesh> connectRanks(Membership& membership, const std::string& host, Duration waitLimit) {
  membership.restartClock();
  std::vector<Socket> sockets;
  try {
    sockets = connectSockets(membership, host);
  } catch (const Error& error) {
    membership.giveUp({static_cast<HcclResult>(error.status().code), error.what()});
    throw;
  }
  membership.round("");  // after which every rank is connected, and none listens
  return openMesh({membership.rank(), membership.size(), waitLimit, [&](int peer) { return sockets[peer].release(); }});
}

}  // namespace foothill::hccl
