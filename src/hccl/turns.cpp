#include "hccl/turns.h"

#include <unistd.h>

#include <algorithm>
#include <utility>

namespace foothill::hccl {

struct Turns::Place {
  std::vector<int> lanes;
  std::list<Place*>::iterator entry = {};
  bool isInLine = false;
  bool hasBegun = false;
};

Turns::Ticket Turns::reserve(std::vector<int> lanes, bool ahead) {
  Ticket ticket(new Place{std::move(lanes)}, [self = shared_from_this(), process = getpid()](Place* place) {
    if (getpid() == process) self->remove(place);  // a forked child may find the mutex held
    delete place;
  });
  const std::lock_guard held(mutex_);
  const auto isWaiting = [](const Place* place) { return !place->hasBegun; };
  ticket->entry = line_.insert(ahead ? std::find_if(line_.begin(), line_.end(), isWaiting) : line_.end(), ticket.get());
  ticket->isInLine = true;
  return ticket;
}

bool Turns::isFree(const Place& place) const {
  return std::none_of(line_.begin(), std::list<Place*>::const_iterator(place.entry), [&](const Place* earlier) {
    return std::find_first_of(earlier->lanes.begin(), earlier->lanes.end(), place.lanes.begin(), place.lanes.end()) !=
           earlier->lanes.end();
  });
}

bool Turns::await(const Ticket& ticket, Duration limit) {
  std::unique_lock held(mutex_);
  if (!changes_.wait_for(held, limit, [&] { return isFree(*ticket); })) return false;
  // Those that have begun stay at the front, where nothing can get ahead of them.
  line_.splice(line_.begin(), line_, ticket->entry);
  ticket->hasBegun = true;
  return true;
}

void Turns::remove(Place* place) {
  const std::lock_guard held(mutex_);
  if (std::exchange(place->isInLine, false)) line_.erase(place->entry);
  changes_.notify_all();
}

void Turns::awaitAllFinished(Duration limit) {
  std::unique_lock held(mutex_);
  changes_.wait_for(held, limit, [&] { return line_.empty(); });
}

}  // namespace foothill::hccl
