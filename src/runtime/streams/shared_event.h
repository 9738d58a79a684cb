#pragma once

#include <acl/acl_rt.h>

#include "runtime/state/lock.h"

namespace foothill::runtime {

// What the processes that share an event know of its records, which they number from 1.
class SharedEvent {
 public:
  // With no record yet.
  explicit SharedEvent(const Lock& lock);
  explicit SharedEvent(const aclrtIpcEventHandle& handle);

  const aclrtIpcEventHandle& handle() const { return handle_; }

  struct Pending {
    uint64_t number;
    std::shared_ptr<void> lease;  // the record is reached when this is dropped
  };
  Pending beginRecord() const;
  // In any process; 0 if there is none.
  uint64_t latestRecord() const;
  // Throws a fault if that will never be so, since the process that made the record has ended.
  bool isReached(uint64_t record) const;

  struct Counters;

 private:
  aclrtIpcEventHandle handle_{};
  std::shared_ptr<Counters> counters_;
};

}  // namespace foothill::runtime
