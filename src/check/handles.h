#pragma once

#include <deque>
#include <unordered_map>

#include "check/report.h"

namespace foothill::check {

// Where each descriptor and executor was made, and where those that were closed lately met their end.
class Handles {
 public:
  struct Life {
    uint64_t number = 0;  // in the order of their making
    Site madeAt = nullptr;
    Site closedAt = nullptr;
    bool wasLaunched = false;
  };

  void open(const void* handle, Site site) { lives_[handle] = {++made_, site}; }
  void close(const void* handle, Site site);
  void noteLaunch(const void* executor);

  // Null, like the site in the second, for a handle that is unknown or long gone.
  Site originOf(const void* handle) const;
  Earlier endOf(const void* handle) const;
  // Those that are open, oldest first.
  std::vector<std::pair<const void*, Life>> live() const;

 private:
  std::unordered_map<const void*, Life> lives_;
  std::deque<const void*> closed_;  // oldest first
  uint64_t made_ = 0;
};

inline bool isExecutor(const void* handle) { return runtime::ExecutorTable::issued(handle); }

}  // namespace foothill::check
