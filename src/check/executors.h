#pragma once

#include <deque>
#include <unordered_map>

#include "check/report.h"
#include "runtime/observer.h"

// Checks of descriptors and executors, which need no knowledge of memory or of streams.
namespace foothill::check {

// Where the handles that were closed lately met their end.
class ClosedHandles {
 public:
  void add(const void* handle, Site site);
  Earlier endOf(const void* handle) const;

 private:
  std::unordered_map<const void*, Site> sites_;
  std::deque<const void*> oldestFirst_;
};

void checkLaunch(const runtime::Launch& launch, const ClosedHandles& closed);
void checkRebinding(const Site& site, const runtime::Executor& executor, const void* tensor, runtime::TensorRole role,
                    std::optional<size_t> index);

}  // namespace foothill::check
