#pragma once

#include <condition_variable>
#include <map>
#include <mutex>

#include "hccl/failure.h"
#include "hccl/joining/channel.h"
#include "hccl/joining/invitation.h"
#include "hccl/mesh.h"

namespace foothill::hccl {

// A rank that has left, as far as the others know.
struct Departure {
  std::string call;  // empty if it died
  std::string stack;
  Clock::time_point time;
};

// One rank's connection to the hub, and what it has heard there about the others.
class Membership {
 public:
  // Joins. The other ranks have `limit` to do so too.
  Membership(const Invitation& invitation, int rank, int size, Duration limit);

  int rank() const { return rank_; }
  int size() const { return size_; }
  Clock::time_point deadline() const { return deadline_; }
  // Gives the ranks, which have all come, the time to connect.
  void restartClock();

  // These three serve while the communicator is being made, before `listen` is first called. The first two throw an
  // Error if a rank has failed or gone.
  // Gives the text to all ranks, and returns what each gave.
  std::vector<std::string> round(const std::string& text);
  // Until one of these is ready, or the hub has news, or the deadline comes.
  void awaitAny(std::vector<pollfd> entries);
  void giveUp(const Failure& failure) const;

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
  void requireAllWell() const;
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
