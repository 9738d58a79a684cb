#include "hccl/joining/creation.h"

#include "base/error.h"
#include "base/own_threads.h"
#include "hccl/environment.h"
#include "hccl/joining/hub.h"
#include "hccl/joining/rank_table.h"
#include "hccl/messages.h"

namespace foothill::hccl {
namespace {

Joining inBackground(const Call& call, int rank, std::function<std::shared_ptr<Communicator>()> join) {
  const auto task = std::make_shared<std::packaged_task<std::shared_ptr<Communicator>()>>(std::move(join));
  Joining joining{call, rank, task->get_future()};
  startThread([task] { (*task)(); });
  return joining;
}

// The first member opens a hub, and tells the others of it over the parent's connections.
Invitation inviteWithin(Communicator& parent, const Call& call, const std::vector<int>& members, uint64_t id,
                        Duration limit) {
  const bool invites = parent.rank() == members[0];
  HcclRootInfo rootInfo = invites ? toRootInfo(openHub()) : HcclRootInfo{};
  std::string identity = std::to_string(id);
  for (const int member : members) identity += format(" {}", member);
  const uint64_t slot = slotFor(Purpose::kInvitation, std::hash<std::string>()(identity));
  std::vector<Message> messages;
  for (const int member : members) {
    if (invites != (member == members[0])) messages.push_back({member, invites, slot, &rootInfo, sizeof rootInfo});
  }
  parent.perform(call, [&](Mesh& mesh) {
    try {
      exchangeAll(mesh, messages, limit);
    } catch (const Stalled& stalled) {
      if (!stalled.timedOut) throw;
      throw Disagreement(
          {HCCL_E_TIMEOUT, format("rank {} called {}, but {} did not within HCCL_CONNECT_TIMEOUT, {} s", parent.rank(),
                                  call.text, nameRanks(stalled.peers), inSeconds(limit))});
    }
  });
  return fromRootInfo(rootInfo);
}

}  // namespace

std::shared_ptr<Communicator> Joining::get() const {
  if (call.isObserved() && result.wait_for(kLongWait) == std::future_status::timeout) warnOfLongWait(call, rank);
  return result.get();
}

Joining joinByInvitation(const Invitation& invitation, const Communicator::Options& options) {
  const Call call = Call::current(format("{} ranks", options.size));
  return inBackground(call, options.rank, [=] { return Communicator::join(call, invitation, options); });
}

Joining joinByRankTable(const char* path, Communicator::Options options) {
  const RankTable table = readRankTable(path, options.rank);
  options.size = table.size;
  if (!table.server.empty()) options.machine = table.server;
  return joinByInvitation(options.rank == 0 ? openHub(table.invitation) : table.invitation, options);
}

Joining joinWithin(const std::shared_ptr<Communicator>& parent, const std::vector<int>& members, uint64_t id,
                   const Communicator::Options& options) {
  const Call call = Call::current(format("{}, subCommId {}", nameRanks(members), id));
  return inBackground(call, options.rank, [=] {
    return Communicator::join(call, inviteWithin(*parent, call, members, id, options.connectLimit), options);
  });
}

}  // namespace foothill::hccl
