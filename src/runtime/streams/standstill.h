#pragma once

#include "runtime/state/block.h"
#include "runtime/state/lock.h"

namespace foothill::runtime {

// While one lasts, nothing in the process writes to the bytes, and new tasks are queued. Making it lets go of the lock
// until the running ones have ended.
class Standstill {
 public:
  Standstill(Lock& lock, FoothillAddress address, uint64_t bytes);
  Standstill(const Standstill&) = delete;
  Standstill& operator=(const Standstill&) = delete;
  ~Standstill();

 private:
  Lock& lock_;
};

}  // namespace foothill::runtime
