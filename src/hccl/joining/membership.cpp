#include "hccl/joining/membership.h"

#include <algorithm>
#include <cstring>
#include <thread>

#include "base/error.h"
#include "hccl/environment.h"

namespace foothill::hccl {
namespace {

// The hub answers at once, so this is used up only if its process is stopped or out of reach.
constexpr Duration kHubPatience = std::chrono::seconds(3);
constexpr Duration kLeastTimeToConnect = std::chrono::seconds(10);

std::string nameHub(int hostRank) {
  return format("the process that made the root info, {},", hostRank >= 0 ? nameRanks({hostRank}) : "normally rank 0");
}

}  // namespace

Membership::Membership(const Invitation& invitation, int rank, int size, Duration limit)
    : rank_(rank), size_(size), limit_(limit), deadline_(Clock::now() + limit) {
  knock(invitation);
}

void Membership::knock(const Invitation& invitation) {
  while (true) {
    channel_ = Channel(Socket::connectTo(invitation.door, std::max(deadline_, Clock::now() + kHubPatience)));
    std::string cause = std::strerror(errno);
    if (channel_.socket().isOpen()) {
      channel_.send({Note::kJoin, rank_, size_, {invitation.token, processIdentity()}});
      const std::optional<Note> answer = channel_.receive(std::max(deadline_, Clock::now() + kHubPatience));
      if (answer && answer->kind == Note::kWelcome) return takeIn(answer);
      cause = !channel_.hasEnded()      ? "it does not answer"
              : invitation.hubMayBeLate ? "what listens there has another rank table"
                                        : "it refused the root info's token";
    }
    if (!invitation.hubMayBeLate) {
      fail(HCCL_E_TCP_CONNECT,
           "the process that made the root info, normally rank 0, cannot be joined at {}: {}. A root info serves for "
           "one communicator of the same user. It lapses when that process ends or calls aclFinalize, and if no rank "
           "joins within HCCL_CONNECT_TIMEOUT",
           invitation.door, cause);
    }
    // The hub is this rank's own, so it is not late, but over.
    if (rank_ == 0) fail(HCCL_E_REMOTE, "another rank ended before all ranks had arrived at {}", invitation.door);
    if (Clock::now() >= deadline_) {
      fail(HCCL_E_TIMEOUT, "rank 0 did not arrive at {} within HCCL_CONNECT_TIMEOUT, {} s: {}{}", invitation.door,
           inSeconds(limit_), cause,
           isLoopback(invitation.door.host)
               ? ". Ranks on several hosts, or of several users, need HCCL_IF_IP or HCCL_SOCKET_IFNAME"
               : "");
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
}

void Membership::restartClock() { deadline_ = Clock::now() + std::max(limit_, kLeastTimeToConnect); }

void Membership::requireAllWell() const {
  if (failure_) throw Error(failure_->status, failure_->text);
  if (!departures_.empty())
    fail(HCCL_E_REMOTE, "rank {} ended while the communicator was being made", departures_.begin()->first);
  if (hubIsGone_) fail(HCCL_E_REMOTE, "{} has ended", nameHub(hostRank_));
}

void Membership::awaitAny(std::vector<pollfd> entries) {
  entries.push_back(channel_.socket().watchFor(POLLIN));
  anyBecomesReady(entries, deadline_);
  takeIn(channel_.receive(Clock::now()));
  requireAllWell();
}

void Membership::giveUp(const Failure& failure) const {
  channel_.send({Note::kFailure, rank_, failure.status, {failure.text, failure.evidence}});
}

std::vector<std::string> Membership::round(const std::string& text) {
  channel_.send({Note::kRound, rank_, 0, {text}});
  for (bool hasComplained = false;;) {
    const std::optional<Note> note = channel_.receive(deadline_ + (hasComplained ? kHubPatience : Duration()));
    if (note && note->kind == Note::kRound && note->texts.size() == static_cast<size_t>(size_)) return note->texts;
    takeIn(note);
    requireAllWell();
    if (!note && hasComplained) fail(HCCL_E_TIMEOUT, "{} has stopped answering", nameHub(hostRank_));
    if (note) continue;
    channel_.send({Note::kImpatient, rank_, 0, {format("HCCL_CONNECT_TIMEOUT, {} s", inSeconds(limit_))}});
    hasComplained = true;
  }
}

void Membership::takeIn(const std::optional<Note>& note) {
  const std::lock_guard held(mutex_);
  if (!note) {
    hubIsGone_ = channel_.hasEnded();
    if (hubIsGone_ && !hasLeft_ && hostRank_ >= 0 && hostRank_ != rank_)
      departures_.try_emplace(hostRank_, Departure{"", "", Clock::now()});
  } else if (note->kind == Note::kWelcome) {
    hostRank_ = note->rank;
  } else if (note->kind == Note::kFailure && !failure_) {
    failure_ = {static_cast<HcclResult>(note->number), note->text(0), note->text(1)};
  } else if (note->kind == Note::kFarewell || note->kind == Note::kDeath) {
    departures_.try_emplace(note->rank, Departure{note->text(0), note->text(1), Clock::now()});
  }
  news_.notify_all();
}

bool Membership::listen(Duration atMost) {
  if (!channel_.hasEnded()) takeIn(channel_.receive(Clock::now() + atMost));
  std::unique_lock held(mutex_);
  if (hubIsGone_) news_.wait_for(held, atMost, [&] { return hasLeft_; });
  return !hasLeft_;
}

// Both of these wait to hear their own news back. By then the others have been told, and this process is free to end.

Failure Membership::announce(const Failure& failure) {
  std::unique_lock held(mutex_);
  if (!failure_) giveUp(failure);
  news_.wait_for(held, kHubPatience, [&] { return failure_ || hubIsGone_ || hasLeft_; });
  if (!failure_) failure_ = failure;
  return *failure_;
}

void Membership::leave(const std::string& call, const std::string& stack) {
  std::unique_lock held(mutex_);
  if (hasLeft_) return;
  channel_.send({Note::kFarewell, rank_, 0, {call, stack}});
  news_.wait_for(held, kHubPatience, [&] { return departures_.contains(rank_) || hubIsGone_; });
  hasLeft_ = true;
  channel_.socket().shutDown();
  news_.notify_all();
}

std::optional<Failure> Membership::failure() const {
  const std::lock_guard held(mutex_);
  return failure_;
}

std::map<int, Departure> Membership::departures() const {
  const std::lock_guard held(mutex_);
  return departures_;
}

void Membership::awaitNewsOf(const std::vector<int>& peers) const {
  std::unique_lock held(mutex_);
  news_.wait_for(held, kHubPatience, [&] {
    return failure_ || hubIsGone_ ||
           std::any_of(peers.begin(), peers.end(), [&](int peer) { return departures_.contains(peer); });
  });
}

}  // namespace foothill::hccl
