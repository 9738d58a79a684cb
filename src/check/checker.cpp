#include "check/checker.h"

#include <unistd.h>

#include "backends/check/shadow.h"
#include "base/immortal.h"
#include "check/executors.h"
#include "check/hangs.h"
#include "check/leaks.h"
#include "check/page_faults.h"
#include "check/pinned_guards.h"
#include "runtime/capture.h"
#include "runtime/this_thread.h"

namespace foothill::check {
namespace {

using namespace runtime;

const char* nameOfDirection(bool fromDevice, bool toDevice) {
  if (fromDevice) return toDevice ? "ACL_MEMCPY_DEVICE_TO_DEVICE" : "ACL_MEMCPY_DEVICE_TO_HOST";
  return toDevice ? "ACL_MEMCPY_HOST_TO_DEVICE" : "ACL_MEMCPY_HOST_TO_HOST";
}

// Passes each of the runtime's events to the parts that it concerns.
class Checker final : public Observer {
 public:
  Checker() {
    catchPageFaults([](FoothillAddress address) { return immortal<Checker>().pageFault(address); });
  }

  void refused(const char* call, const Mistake& mistake) override {
    const Lock lock;
    const Allocation* allocation = allocations_.at(std::bit_cast<FoothillAddress>(mistake.subject));
    report(mistake.kind, here(call), mistake.what(),
           allocation != nullptr ? allocation->history() : std::vector{closedHandles_.endOf(mistake.subject)});
  }

  void closed(const char* call, const void* handle) override {
    Site site = here(call);
    const Lock lock;
    closedHandles_.add(handle, std::move(site));
  }

  void rebinding(const char* call, const Executor& executor, const void* tensor, TensorRole role,
                 std::optional<size_t> index) override {
    const Lock lock;
    checkRebinding(thisCall(call), executor, tensor, role, index);
  }

  void launching(const Launch& launch) override {
    const Lock lock;
    checkLaunch(launch, closedHandles_);
  }

  void allocated(const Lock& /*lock*/, const Block& block) override { allocations_.add(block, here(thisThread.call)); }

  bool mayFree(const Lock& /*lock*/, const Block& block) override {
    const Site site = here(thisThread.call);
    const Footprint bytes = Footprint::ofBytes(block.address, block.bytes);
    if (const std::optional<Use> use = timeline_.anyUseOf(bytes)) {
      report(MistakeKind::kFreedInUse, site,
             format("frees {}, which {} {} as {} on stream {}, before that is known to be over",
                    allocations_.place(bytes), use->site->call, verbOf(use->access), use->access.name, use->stream),
             {{"conflicts with", use->site}});
      // Queued tasks keep other memory alive by themselves.
      if (block.kind == Block::Kind::kMapping) return false;
    }
    guards_.liftOver(bytes);
    allocations_.remove(block.address, site);
    return true;
  }

  bool mayCopy(const Lock& lock, const FoothillCopy& rows, uint64_t room, aclrtMemcpyKind kind) override {
    const Site site = thisCall(thisThread.call);
    const std::vector<Access> ends = accessesOf(rows);
    if (!admitAll(lock, ends, site)) return false;
    admitRoom(lock, "destMax", rows.to, room, site);
    return kind == ACL_MEMCPY_DEFAULT || admitDirection(lock, ends, kind, site);
  }

  bool mayFill(const Lock& lock, const Fill& fill, uint64_t room) override {
    const Site site = thisCall(thisThread.call);
    std::vector<Access> accesses = accessesOf(fill);
    accesses[0].onDevice = allocations_.at(fill.address) == nullptr;  // pinned memory will do too
    if (!admitAll(lock, accesses, site)) return false;
    admitRoom(lock, "maxCount", fill.address, room, site);
    return true;
  }

  bool mayDispatch(Lock& lock, const Stream* stream, const Task& task) override {
    const Timeline::Step step =
        Timeline::stepOf(stream != nullptr ? std::optional(stream->id) : std::nullopt, task, thisCall(task.call));
    if (!admitAll(lock, step.accesses, step.site)) return false;
    if (stream == nullptr || !stream->capture()) timeline_.outwaitCallbacks(lock, step);
    if (stream == nullptr) timeline_.add(step);
    return true;
  }

  void enqueued(const Lock& /*lock*/, const Stream& stream, const Task& task) override {
    const Site site = task.as<Record>() != nullptr ? nullptr : here(task.call);
    timeline_.add(Timeline::stepOf(stream.id, task, site));
    if (task.as<FoothillCopy>() != nullptr || task.as<Fill>() != nullptr) copySites_[{stream.id, task.position}] = site;
  }

  void starting(const Lock& /*lock*/, const Task& task) noexcept override {
    if (task.as<Launch>() != nullptr) return;
    guarded(task.call, {}, [&] {
      for (const Access& access : accessesOf(task)) guards_.liftOver(access.bytes);
    });
  }

  void ended(const Lock& /*lock*/, const Stream& stream, const Task& task) noexcept override {
    guarded(task.call, {}, [&] {
      timeline_.ended(stream.id, task.position);
      const auto copy = copySites_.extract({stream.id, task.position});
      if (copy.empty() || timeline_.isKnownOver(stream.id, task.position)) return;
      for (const Access& access : accessesOf(task)) guards_.arm({access, copy.mapped(), stream.id, task.position});
    });
  }

  void captured(const Lock& /*lock*/, Capture& capture, const Stream& stream, size_t member,
                const std::vector<uint64_t>& progress, const Task& task) override {
    using UsesByMember = std::map<size_t, Uses>;
    if (!capture.notes) capture.notes = std::make_shared<UsesByMember>();
    auto& members = *static_cast<UsesByMember*>(capture.notes.get());
    const Timeline::Step step = Timeline::stepOf(stream.id, task, here(task.call));
    for (const Access& access : step.accesses) {
      for (const auto& [other, uses] : members) {
        if (other == member) continue;
        const auto conflicts = uses.conflictsWith(access, other < progress.size() ? progress[other] : 0);
        if (!conflicts.empty()) reportConflict(step, access, *conflicts.front());
      }
      members[member].add({access, step.site, stream.id, progress[member] + 1});
    }
  }

  void awaiting(Lock& lock, const Mark& mark) override { checkForHang(lock, timeline_, mark); }

  void witnessed(const Lock& /*lock*/, const Mark& mark) override { timeline_.witness(mark); }

  void streamClosed(const Lock& /*lock*/, const Stream& stream, const Fault* uncollected) override {
    timeline_.close(stream.id);
    copySites_.erase(copySites_.lower_bound({stream.id, 0}), copySites_.upper_bound({stream.id, UINT64_MAX}));
    if (uncollected == nullptr) return;
    report(MistakeKind::kLostFault, here(thisThread.call),
           format("no synchronise of stream {} collected this: {}", stream.id, uncollected->text()));
  }

  void processEnds() {
    // What a forked child inherited is not its to free.
    if (getpid() == process_) warnOfLeaks(Lock(), allocations_);
  }

 private:
  bool admitAll(const Lock& lock, const std::vector<Access>& accesses, const Site& site) const {
    return std::all_of(accesses.begin(), accesses.end(),
                       [&](const Access& access) { return allocations_.admit(lock, access, site); });
  }

  // Too large a limit is a mistake, but does no harm by itself.
  void admitRoom(const Lock& lock, const char* name, FoothillAddress address, uint64_t room, const Site& site) const {
    if (room > 0) allocations_.admit(lock, {name, address, Footprint::ofBytes(address, room), true, false}, site);
  }

  bool admitDirection(const Lock& lock, std::vector<Access> ends, aclrtMemcpyKind kind, const Site& site) const {
    const auto isDevice = [&](const Access& end) {
      const Allocation* allocation = allocations_.at(end.pointer);
      return allocation != nullptr && !allocation->isPinned();
    };
    Access& from = ends[0];
    Access& to = ends[1];
    from.onDevice = kind == ACL_MEMCPY_DEVICE_TO_HOST || kind == ACL_MEMCPY_DEVICE_TO_DEVICE;
    to.onDevice = kind != ACL_MEMCPY_DEVICE_TO_HOST && kind != ACL_MEMCPY_HOST_TO_HOST;
    if (!isDevice(from) && !isDevice(to)) return admitAll(lock, ends, site);
    if (isDevice(from) != from.onDevice || isDevice(to) != to.onDevice) {
      report(MistakeKind::kWrongDirection, site,
             format("kind is {}, but dst and src call for {}", nameOfDirection(from.onDevice, to.onDevice),
                    nameOfDirection(isDevice(from), isDevice(to))));
    }
    return true;
  }

  void reportConflict(const Timeline::Step& step, const Access& access, const Use& earlier) const {
    const std::string clash =
        format("{} {} as {}{}, while {} {} {} as {} on stream {}", verbOf(access), allocations_.place(access.bytes),
               access.name, step.stream ? format(" on stream {}", *step.stream) : "", earlier.site->call,
               verbOf(earlier.access), allocations_.place(earlier.access.bytes), earlier.access.name, earlier.stream);
    report(step.stream ? MistakeKind::kStreamRace : MistakeKind::kMissingSynchronise, step.site,
           clash + (step.stream ? "; no event or synchronise orders the two" : "; synchronise that stream first"),
           {{"conflicts with", earlier.site}});
  }

  bool pageFault(FoothillAddress address) {
    if (!backends::shadow::covers(address)) return false;
    const Lock lock;
    const Site site = here("host code");
    if (guards_.trip(address, site)) return true;
    const Allocation* allocation = allocations_.at(address);
    if (allocation == nullptr) {
      report(MistakeKind::kOutOfBounds, site, "touches an address of the runtime's that lies in no allocation");
      return substitutePoisonedPage(address);
    }
    // Another thread has just lifted the guard.
    if (allocation->isPinned() && !allocation->freedAt) return true;
    report(allocation->isPinned() ? MistakeKind::kUseAfterFree : MistakeKind::kDeviceDereference, site,
           format("touches byte {} of {}, which {}", address - allocation->address, *allocation,
                  allocation->isPinned() ? "was freed" : "only aclrtMemcpy and its kin can reach"),
           allocation->history());
    return substitutePoisonedPage(address);
  }

  const pid_t process_ = getpid();
  Allocations allocations_;
  ClosedHandles closedHandles_;
  PinnedGuards guards_{allocations_};
  Timeline timeline_{[this](const auto&... conflict) { reportConflict(conflict...); },
                     [this](int32_t stream, uint64_t position) { guards_.liftUpTo(stream, position); }};
  std::map<std::pair<int32_t, uint64_t>, Site> copySites_;  // of copies and fills that have yet to run
};

// Later than any atexit handler could be, so after the program's own destructors have freed what they will.
[[gnu::destructor]] void checkAtExit() {
  if (observer != nullptr) guarded("exit", {}, [] { immortal<Checker>().processEnds(); });
}

}  // namespace

runtime::Observer& checker() { return immortal<Checker>(); }

}  // namespace foothill::check
