#pragma once

#include <future>

#include "hccl/joining/socket.h"

namespace foothill::hccl {

// A hub's place on the list of those that no rank has joined, and that may therefore be closed from outside. The list
// has a limit, past which the oldest is closed.
class Vacancy {
 public:
  // To close the hub, `listener` is shut down. It must stay open until `end` has been called.
  explicit Vacancy(const Socket& listener);
  Vacancy(const Vacancy&) = delete;
  ~Vacancy() { end(); }

  bool isWithdrawn() const;
  // Takes the hub off the list. False if it has been withdrawn, or was off already.
  bool end();

 private:
  std::promise<void> life_;  // broken at the end, which is all that its waiters ask
};

// Closes every hub that no rank has joined, and waits for them.
void withdrawUnusedHubs();

}  // namespace foothill::hccl
