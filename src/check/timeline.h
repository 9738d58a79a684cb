#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <set>

#include "check/stream_finder.h"
#include "check/uses.h"

namespace foothill::check {

// What is certain to come before what, judged by the program's calls and never by how far the work has really come.
// Whatever one host thread has seen, all are taken to know: they may have told each other.
class Timeline {
 public:
  // A task of a stream, or an access by the host.
  struct Step {
    std::optional<int32_t> stream;
    uint64_t position = 0;
    Site site = nullptr;
    std::vector<Access> accesses = {};
    std::shared_ptr<runtime::Mark> records = {};
    std::shared_ptr<runtime::Mark> awaits = {};
    bool endsByItself = false;  // a wait for a value, or with a timeout
    bool callsHost = false;
    bool holdsUpForHost = false;
    bool isKernel = false;  // its accesses come when it runs
  };
  using OnConflict = std::function<void(const Step& step, const Access& access, const Use& earlier)>;
  using OnKnown = std::function<void(int32_t stream, uint64_t position)>;

  Timeline(OnConflict onConflict, OnKnown onKnown) : onConflict_(std::move(onConflict)), onKnown_(std::move(onKnown)) {}

  static Step stepOf(std::optional<int32_t> stream, const runtime::Task& task, Site site);

  // Before `add`. Work behind a callback may be waiting for this very step, by way of that callback. A callback that
  // returns while the step is kept waiting was not, so it is given a moment to.
  void outwaitCallbacks(runtime::Lock& lock, const Step& step);
  void add(Step step);
  // For a compiled kernel that is running. Later steps may have been added meanwhile, on any stream.
  Site siteOfKernel(const runtime::KernelTurn& turn);
  void addToKernel(const runtime::KernelTurn& turn, const std::vector<Access>& accesses);
  void ended(int32_t stream, uint64_t position);
  // Orders the waits for a mark that has no record after every task that has begun.
  void followAllThatBegan(runtime::Mark& mark);
  // The steps that are held for a mark may go on, now that it has a record or is reached without one.
  void wakeHoldersOf(const runtime::Mark& mark) noexcept;
  void witness(const runtime::Mark& mark);
  void close(int32_t stream);

  bool isKnownOver(int32_t stream, uint64_t position) const;
  // An unfinished use of these bytes, even one that cannot have started.
  const Use* anyUseOf(const Footprint& bytes);
  // The wait for a record that nobody has enqueued, if one keeps the mark from being reached.
  const Step* obstacleTo(const runtime::Mark& mark);
  bool hasPendingCallback() const;
  // Whether any work may be waiting for the host, which is then free to touch its memory.
  bool mayWaitForHost() const { return heldSteps_ > 0 || hasPendingCallback(); }

 private:
  struct Gate {
    uint64_t position;
    bool waitsForHost = false;
  };
  struct Lane {
    std::shared_ptr<const VectorClock> after = std::make_shared<VectorClock>();
    uint64_t added = 0;
    uint64_t known = 0;
    uint64_t ended = 0;
    Uses uses;
    Uses kernelUses;        // apart, since they come later than the uses behind them
    std::deque<Step> held;  // from a wait whose record has yet to be enqueued
    Uses heldUses;
    std::deque<Gate> gates;  // callbacks that hold up the stream

    const Use* conflictWith(const Access& access, uint64_t position, const Uses::Filter& filter = {}) const {
      const Use* use = uses.conflictWith(access, position, filter);
      return use != nullptr ? use : kernelUses.conflictWith(access, position, filter);
    }
    void forgetKnown() {
      uses.forgetUpTo(known);
      kernelUses.forgetUpTo(known);
    }
    bool isIdle() const { return known >= added && held.empty() && gates.empty(); }
  };

  // The first use that search(stream, lane) returns, among the lanes that may conflict with `access`.
  template <class Search>
  const Use* searchLanes(const Access& access, Search search);
  // Calls found(access, use) for the first conflict that passes the filter, if there is one.
  template <class Found>
  void findConflict(const Step& step, const Uses::Filter& filter, Found found);
  template <class Visit>
  void forEachGateBefore(const Use& use, Visit visit);
  bool hasExcuse(const Use& use);
  void awaitKernel(const Lane& lane, const Step& step);
  void endKernels(int32_t stream, uint64_t upTo);
  void judge(const Step& step);
  void mergeInto(VectorClock& clock, const runtime::Mark& mark) const;
  void apply(Lane& lane, const Step& step);
  void stopHolding(int32_t stream, const Lane& lane);
  void releaseHeld();
  void retireIfIdle(int32_t stream);
  void learn(const VectorClock& clock);

  OnConflict onConflict_;
  OnKnown onKnown_;
  std::map<int32_t, Lane> lanes_;
  std::map<int32_t, Lane*> busyLanes_;  // so that idle streams cost nothing
  std::map<int32_t, Lane*> gatedLanes_;
  StreamFinder finder_{[this](int32_t stream, uint64_t position) { return isKnownOver(stream, position); }};
  // Those that have yet to end, by stream and position. Until then no use is forgotten, since they may race with it.
  std::map<std::pair<int32_t, uint64_t>, Use> kernels_;
  size_t heldSteps_ = 0;
  // The streams whose first held step waits for each mark, and those that may now go on.
  std::map<const runtime::Mark*, std::set<int32_t>> holders_;
  std::set<int32_t> woken_;
};

}  // namespace foothill::check
