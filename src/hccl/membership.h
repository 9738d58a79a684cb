#pragma once

#include <condition_variable>
#include <map>
#include <mutex>

#include "hccl/invitation.h"
#include "hccl/mesh.h"

namespace foothill::hccl {

// Why a communicator is of no more use.
struct Failure {
  HcclResult status;
  std::string text;
  // Set if the ranks' calls do not fit together: what each called, and where.
  std::string evidence = {};
};

// A rank that has left, as far as the others know.
struct Departure {
  std::string call;  // empty if it died
  std::string stack;
  Clock::time_point time;
};

// One rank's connection to the hub, and what it has heard there about the others.
class Membership {
 public:
  // Joins. This and all rounds together may take `limit`.
  Membership(const Invitation& invitation, int rank, int size, Duration limit);

  // Gives texts[i] to rank i, and returns what each rank gave to this one. Only before `listen` is first called.
  std::vector<std::string> round(std::vector<std::string> texts);
  void extendDeadline(Duration more) { deadline_ = std::max(deadline_, Clock::now() + more); }

  // One thread calls this in a loop. False once the rank has left.
  bool listen(Duration atMost);

  // Makes the failure known to all, unless another came first. Returns the one that did.
  Failure announce(const Failure& failure);
  void leave(const std::string& call, const std::string& stack);

  std::optional<Failure> failure() const;
  std::map<int, Departure> departures() const;
  // Gives the news that explains a lost connection to one of the peers a moment to arrive.
  void awaitNewsOf(const std::vector<int>& peers) const;

 private:
  void knock(const Invitation& invitation);
  void takeIn(const std::optional<Note>& note);

  const int rank_;
  const int size_;
  const Duration limit_;
  Clock::time_point deadline_;
  Channel channel_;

  mutable std::mutex mutex_;  // over what follows, and over sending
  mutable std::condition_variable news_;
  int hostRank_ = -1;  // a rank in the hub's process
  bool hubIsGone_ = false;
  bool hasLeft_ = false;
  std::optional<Failure> failure_;
  std::map<int, Departure> departures_;
};

}  // namespace foothill::hccl
