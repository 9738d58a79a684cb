#pragma once

#include <condition_variable>
#include <list>
#include <memory>
#include <mutex>

#include "hccl/mesh.h"

namespace foothill::hccl {

// Ranks pair their calls by order, but one rank's streams reach theirs in any order. So calls on a communicator that
// share a lane take turns, in the order in which they were made.
class Turns : public std::enable_shared_from_this<Turns> {
 public:
  // A place in line, which is given up with the last copy.
  struct Place;
  using Ticket = std::shared_ptr<Place>;

  static constexpr int kCollectiveLane = -1;
  static int laneOf(int peer, bool sends) { return 2 * peer + (sends ? 1 : 0); }

  // Behind all others, or ahead of them for a captured call, whose replay is in no order with them.
  Ticket reserve(std::vector<int> lanes, bool ahead);
  // False if the time ran out first.
  bool await(const Ticket& ticket, Duration limit);
  void finish(const Ticket& ticket) { remove(ticket.get()); }
  void awaitAllFinished(Duration limit);

 private:
  void remove(Place* place);
  bool isFree(const Place& place) const;

  std::mutex mutex_;
  std::condition_variable changes_;
  std::list<Place*> line_;
};

}  // namespace foothill::hccl
