#pragma once

#include "check/pinned_guards.h"
#include "check/timeline.h"

namespace foothill::check {

// The copies and fills that have yet to run. It has their pinned memory guarded both while they wait and once they
// have run, so that an early touch is seen however far the stream has come.
class QueuedCopies {
 public:
  QueuedCopies(const Timeline& timeline, PinnedGuards& guards) : timeline_(timeline), guards_(guards) {}

  // Each of these comes after the timeline has been told.
  void enqueued(const runtime::Lock& lock, int32_t stream, const runtime::Task& task, Site site);
  void ended(const runtime::Lock& lock, int32_t stream, uint64_t position);
  void close(int32_t stream) { byStream_.erase(stream); }

 private:
  struct Copy {
    Site site;
    std::vector<Access> accesses;
  };

  void guard(const runtime::Lock& lock, const Use& use);
  bool mayBeCopying(const Footprint& bytes) const;

  const Timeline& timeline_;
  PinnedGuards& guards_;
  std::map<int32_t, std::map<uint64_t, Copy>> byStream_;  // and then by position; none is empty
};

}  // namespace foothill::check
