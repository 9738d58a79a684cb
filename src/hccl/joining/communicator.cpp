#include "hccl/joining/communicator.h"

#include <unistd.h>

#include <algorithm>

#include "base/own_threads.h"
#include "base/recent_errors.h"
#include "hccl/engine.h"
#include "hccl/joining/devices.h"
#include "hccl/joining/meshing.h"

namespace foothill::hccl {
namespace {

// What a rank sent before it left may still be on its way for this long.
constexpr Duration kDepartureGrace = std::chrono::seconds(2);

bool isSettled(const Departure& departure) { return Clock::now() > departure.time + kDepartureGrace; }

Failure deathOf(int rank) {
  return {HCCL_E_REMOTE, format("rank {} has died: its process ended without a word", rank)};
}

// Each host has a loopback address of its own, so a mixture would send ranks to the wrong machine.
void requireSameNetwork(const std::string& own, const std::string& hub) {
  if (isLoopback(own) == isLoopback(hub)) return;
  fail(HCCL_E_PARA,
       "this rank listens on {}, but the root info is from {}; set HCCL_IF_IP or HCCL_SOCKET_IFNAME on every rank, or "
       "on none",
       own, hub);
}

}  // namespace

std::shared_ptr<Communicator> Communicator::join(const Call& call, const Invitation& invitation, Options options) {
  requireEngine();
  requireSameNetwork(options.host, invitation.door.host);
  blockBrokenPipeSignal();
  auto communicator = std::make_shared<Communicator>(call, invitation, std::move(options));
  startThread([communicator] { guarded("the watch over a communicator", [&] { communicator->watch(); }); });
  return communicator;
}

Communicator::Communicator(const Call& call, const Invitation& invitation, Options options)
    : options_(std::move(options)), process_(getpid()), membership_(invitation, rank(), size(), options_.connectLimit) {
  compareDevices(membership_, call, machine(), device());
  if (options_.name.empty()) options_.name = format("{}_{}", invitation.door.host, invitation.door.port);
  mesh_ = connectRanks(membership_, options_.host, timeout());
}

bool Communicator::isInherited() const { return getpid() != process_; }

std::shared_ptr<Mesh> Communicator::mesh() const {
  const std::lock_guard held(mutex_);
  return mesh_;
}

std::map<int, Window> Communicator::windows() const {
  const std::lock_guard held(mutex_);
  return windows_;
}

std::map<int, Window> Communicator::replaceWindows(std::map<int, Window> windows) {
  const std::lock_guard held(mutex_);
  return std::exchange(windows_, std::move(windows));
}

void Communicator::watch() {
  while (membership_.listen(std::chrono::milliseconds(200))) {
    const bool hasFailed = membership_.failure().has_value();
    const std::map<int, Departure> departures = membership_.departures();
    const std::shared_ptr<Mesh> open = mesh();
    for (int peer = 0; open && peer < size(); ++peer) {
      const auto departure = departures.find(peer);
      if (hasFailed || (departure != departures.end() && isSettled(departure->second))) open->abandon(peer);
    }
    warnOfLongWaits();
  }
}

void Communicator::warnOfLongWaits() {
  std::unique_lock held(mutex_);
  if (running_.empty() || !running_.front().call->isObserved() || Clock::now() < running_.front().since + kLongWait)
    return;
  const Call call = *running_.front().call;
  held.unlock();
  warnOfLongWait(call, rank());
}

std::optional<Failure> Communicator::failure() const {
  if (isInherited()) return Failure{HCCL_E_NOT_SUPPORT, "it belongs to the process from which this one was forked"};
  if (std::optional<Failure> known = membership_.failure()) return known;
  for (const auto& [peer, departure] : membership_.departures()) {
    if (departure.call.empty() && isSettled(departure)) return deathOf(peer);
  }
  return {};
}

void Communicator::requireUsable() const {
  if (const std::optional<Failure> known = failure())
    fail(known->status, "the communicator is of no more use: {}", known->text);
}

Failure Communicator::explain(const Call& call, const Stalled& stalled) const {
  const std::string own = evidenceOf({rank()}, call.text, call.origin.stack);
  if (stalled.timedOut) {
    return {HCCL_E_TIMEOUT,
            format("rank {} called {}, but {} did not take part within HCCL_EXEC_TIMEOUT, {} s", rank(), call.text,
                   nameRanks(stalled.peers), inSeconds(timeout())),
            own};
  }
  membership_.awaitNewsOf(stalled.peers);
  const std::map<int, Departure> departures = membership_.departures();
  for (const int peer : stalled.peers) {
    const auto found = departures.find(peer);
    if (found == departures.end()) continue;
    const Departure& departure = found->second;
    if (departure.call.empty()) return deathOf(peer);
    return {HCCL_E_REMOTE, format("rank {} called {}, but rank {} called {}", rank(), call.text, peer, departure.call),
            own + evidenceOf({peer}, departure.call, departure.stack)};
  }
  // With the hub gone too, a peer that gave up because of a death cannot say so.
  for (const auto& [peer, departure] : departures) {
    if (departure.call.empty()) return deathOf(peer);
  }
  return {HCCL_E_REMOTE, format("rank {} lost its connection to {}", rank(), nameRanks(stalled.peers))};
}

Failure Communicator::attempt(const Call& call, const std::function<void(Mesh&)>& work) {
  try {
    if (std::optional<Failure> known = membership_.failure()) return *known;
    const std::shared_ptr<Mesh> open = mesh();
    if (!open) fail(HCCL_E_PARA, "its communicator has been destroyed");
    work(*open);
    return {HCCL_SUCCESS, ""};
  } catch (const Stalled& stalled) {
    return explain(call, stalled);
  } catch (const Disagreement& disagreement) {
    return disagreement.failure;
  } catch (const std::exception& error) {
    return {HCCL_E_INTERNAL, format("rank {} failed in {}: {}", rank(), call.text, error.what())};
  }
}

void Communicator::perform(const Call& call, const std::function<void(Mesh&)>& work) {
  if (isInherited()) requireUsable();
  blockBrokenPipeSignal();
  std::unique_lock held(mutex_);
  const auto entry = running_.insert(running_.end(), {&call, Clock::now()});
  held.unlock();
  const auto forget = [&](const Call* /*call*/) {
    const std::lock_guard again(mutex_);
    running_.erase(entry);
  };
  const std::unique_ptr<const Call, decltype(forget)> listed(&call, forget);

  const Failure outcome = attempt(call, work);
  if (outcome.status == HCCL_SUCCESS) return;
  const Failure first = membership_.announce(outcome);
  if (const std::shared_ptr<Mesh> open = mesh()) open->cut();
  if (!first.evidence.empty() && !hasReported_.exchange(true)) {
    runtime::tell(&runtime::Observer::provedWrong, call.origin, runtime::MistakeKind::kCollectiveMismatch,
                  format("{}\n{}  this is rank {}", first.text, first.evidence, rank()));
  }
  throw Error(first.status, first.text);
}

void Communicator::leave(const Call& call) {
  if (!isInherited()) membership_.leave(call.name, call.origin.stack);
}

void Communicator::close(const Call& call) {
  turns_->awaitAllFinished(timeout());
  leave(call);
  std::unique_lock held(mutex_);
  const std::shared_ptr<Mesh> last = std::move(mesh_);
  held.unlock();
}

}  // namespace foothill::hccl
