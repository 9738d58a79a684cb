#include "check/checker.h"

#include <unistd.h>

#include <cstdlib>

#include "base/busy.h"
#include "base/immortal.h"
#include "base/recent_errors.h"
#include "check/executors.h"
#include "check/hangs.h"
#include "check/leaks.h"
#include "check/page_faults.h"
#include "check/queued_copies.h"

namespace foothill::check {
namespace {

using namespace runtime;
using inquiry::currentCall;

// Passes each of the runtime's events to the parts that it concerns. Those that come without the lock are passed over
// in a signal handler, whose thread may be holding it.
class Checker final : public Observer {
 public:
  Checker() {
    prepareReports();
    // In torch_npu's own queue a copy is out of sight, for as long as its thread is kept from running.
    setenv("TASK_QUEUE_ENABLE", "0", /*overwrite=*/0);
    catchPageFaults(
        {inquiry::isShadow, [](FoothillAddress address) { return immortal<Checker>().pageFault(address); }});
  }

  void refused(const char* call, const Mistake& mistake) override {
    if (Busy::isSet()) return;
    const Site site = here(call);
    const Lock lock;
    const Allocation* allocation = allocations_.at(std::bit_cast<FoothillAddress>(mistake.subject));
    report(mistake.kind, site, mistake.what(),
           allocation != nullptr ? allocation->history() : std::vector{handles_.endOf(mistake.subject)});
  }

  void opened(const char* call, const void* handle) override {
    if (Busy::isSet()) return;
    const Site site = isExecutor(handle) ? here(call) : hereInNativeCode(call);
    const Lock lock;
    handles_.open(handle, site);
  }

  void closed(const char* call, const void* handle) override {
    if (Busy::isSet()) return;
    const Site site = hereInNativeCode(call);
    const Lock lock;
    handles_.close(handle, site);
  }

  void rebinding(const char* call, const ExecutorTable::Ref& executor, const void* tensor, TensorRole role,
                 std::optional<size_t> index) override {
    if (Busy::isSet()) return;
    const Lock lock;
    rebindings_.check(thisCall(call), executor, tensor, role, index);
  }

  void launching(const Launch& launch) override {
    if (Busy::isSet()) return;
    const Lock lock;
    handles_.noteLaunch(launch.executor.handle());
    checkLaunch(launch, handles_);
  }

  void deviceUsedAfterFork(const Lock& /*lock*/) override {
    if (!isNews(Warning::kUsedAfterFork)) return;
    warn(Warning::kUsedAfterFork, thisCall(currentCall()),
         "this process was forked after its parent had started the runtime, so on a chip it cannot use a device; "
         "fork earlier, or start a new program");
  }

  void allocated(const Lock& /*lock*/, const Block& block) override { allocations_.add(block, here(currentCall())); }

  void freeing(const Lock& /*lock*/, const Block& block) override {
    const Site site = here(currentCall());
    const Footprint bytes = Footprint::ofBytes(block.address, block.bytes);
    if (const Use* use = timeline_.anyUseOf(bytes)) {
      report(MistakeKind::kFreedInUse, site,
             format("frees {}, which {} {} as {} on stream {}, before that is known to be over",
                    allocations_.place(bytes), use->site->call, verbOf(use->access), use->access.name, use->stream),
             {{"conflicts with", use->site}});
    }
    guards_.liftOver(bytes);
    allocations_.remove(block.address, site);
  }

  bool mayCopy(const Lock& lock, const FoothillCopy& rows, uint64_t room, aclrtMemcpyKind kind) override {
    const Site site = thisCall(currentCall());
    const std::vector<Access> ends = accessesOf(rows);
    if (!allocations_.admitAll(lock, ends, site)) return false;
    admitRoom(lock, "destMax", rows.to, room, site);
    return kind == ACL_MEMCPY_DEFAULT || allocations_.admitDirection(lock, ends, kind, site);
  }

  bool mayFill(const Lock& lock, const Fill& fill, uint64_t room) override {
    const Site site = thisCall(currentCall());
    std::vector<Access> accesses = accessesOf(fill);
    accesses[0].onDevice = !fill.pinned;
    if (!allocations_.admitAll(lock, accesses, site)) return false;
    admitRoom(lock, "maxCount", fill.address, room, site);
    return true;
  }

  bool mayExchange(const Lock& lock, const Exchange::Span& buffer) override {
    return allocations_.admitAll(lock, {accessOf(buffer)}, thisCall(currentCall()));
  }

  void noteOrigin(const char* call, Origin& origin) override {
    const Site site = here(call);
    origin = {site, stackOf(*site)};
  }

  void provedWrong(const Origin& origin, MistakeKind kind, const std::string& text) override {
    const Lock lock;
    report(kind, static_cast<Site>(origin.site), text);
  }

  void keptWaiting(const Origin& origin, const std::string& text) override {
    const Lock lock;
    warn(Warning::kLongWaitForRank, static_cast<Site>(origin.site), text);
  }

  bool mayDispatch(Lock& lock, std::optional<StreamInfo> stream, const Task& task) override {
    const Site site = thisCall(task.call, originOf(task));
    const Timeline::Step step = Timeline::stepOf(stream ? std::optional(stream->id) : std::nullopt, task, site);
    if (!allocations_.admitAll(lock, step.accesses, site)) return false;
    if (stream) allocations_.checkDevice(lock, step.accesses, *stream, site);
    if (!stream || !stream->capturing) timeline_.outwaitCallbacks(lock, step);
    if (!stream) timeline_.add(step);
    return true;
  }

  void enqueued(const Lock& lock, int32_t stream, const Task& task) override {
    const Site site = task.as<Record>() != nullptr ? nullptr : hereOnBehalfOf(task.call, originOf(task));
    timeline_.add(Timeline::stepOf(stream, task, site));
    copies_.enqueued(lock, stream, task, site);
  }

  void starting(const Lock& /*lock*/, const Task& task) noexcept override {
    if (task.as<Launch>() != nullptr) return;
    guarded(task.call, [&] {
      for (const Access& access : accessesOf(task)) guards_.liftOver(access.bytes);
    });
  }

  void ended(const Lock& lock, int32_t stream, const Task& task) noexcept override {
    guarded(task.call, [&] {
      timeline_.ended(stream, task.position);
      copies_.ended(lock, stream, task.position);
    });
  }

  void foundWrongContents(const Lock& /*lock*/, const Task& task, const char* complaint) noexcept override {
    guarded(task.call,
            [&] { report(MistakeKind::kWrongContents, hereOnBehalfOf(task.call, originOf(task)), complaint); });
  }

  bool mayStray(const Lock& /*lock*/, const KernelTurn& turn, MistakeKind kind, const std::string& text) override {
    return !report(kind, timeline_.siteOfKernel(turn), text);
  }

  void kernelTouched(const Lock& /*lock*/, const KernelTurn& turn, const std::vector<KernelTouch>& touches) override {
    std::vector<Access> accesses;
    accesses.reserve(touches.size());
    for (const auto& [name, address, pitch, width, height, writes] : touches) {
      accesses.push_back({name, address, Footprint::ofRows(address, pitch, width, height), writes, true});
    }
    timeline_.addToKernel(turn, accesses);
  }

  void captured(const Lock& /*lock*/, std::shared_ptr<void>& notes, int32_t stream, size_t member,
                const std::vector<uint64_t>& progress, const Task& task) override {
    using UsesByMember = std::map<size_t, Uses>;
    if (!notes) notes = std::make_shared<UsesByMember>();
    auto& members = *static_cast<UsesByMember*>(notes.get());
    const Timeline::Step step = Timeline::stepOf(stream, task, hereOnBehalfOf(task.call, originOf(task)));
    for (const Access& access : step.accesses) {
      for (const auto& [other, uses] : members) {
        if (other == member) continue;
        const Use* conflict = uses.conflictWith(access, other < progress.size() ? progress[other] : 0);
        if (conflict != nullptr) reportConflict(step, access, *conflict);
      }
      members[member].add({access, step.site, stream, progress[member] + 1});
    }
  }

  void valueArrived(const Lock& /*lock*/, Mark& mark) noexcept override {
    guarded("aclrtValueWait", [&] { timeline_.followAllThatBegan(mark); });
  }

  void reached(const Lock& /*lock*/, const Mark& mark) noexcept override { timeline_.wakeHoldersOf(mark); }

  void awaiting(Lock& lock, const Mark& mark) override { checkForHang(lock, timeline_, mark); }

  void witnessed(const Lock& /*lock*/, const Mark& mark) override { timeline_.witness(mark); }

  void streamClosed(const Lock& /*lock*/, int32_t stream, const std::string& uncollected) override {
    timeline_.close(stream);
    copies_.close(stream);
    if (uncollected.empty()) return;
    report(MistakeKind::kLostFault, here(currentCall()),
           format("no synchronise of stream {} collected this: {}", stream, uncollected));
  }

  void processEnds() {
    // What a forked child inherited is not its to free.
    if (getpid() == process_ && !Busy::isSet()) warnOfLeaks(Lock(), allocations_, handles_);
  }

 private:
  // Where the first phase of a launch was called.
  Site originOf(const Task& task) const {
    return task.as<Launch>() != nullptr ? handles_.originOf(task.as<Launch>()->executor.handle()) : nullptr;
  }

  // Too large a limit is a mistake, but does no harm by itself.
  void admitRoom(const Lock& lock, const char* name, FoothillAddress address, uint64_t room, Site site) const {
    if (room > 0) allocations_.admitAll(lock, {{name, address, Footprint::ofBytes(address, room), true, false}}, site);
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
    const Lock lock;
    // By its page, since the rest of a pinned allocation's last page is protected with it.
    const Allocation* allocation = allocations_.at(address - address % getpagesize());
    if (allocation == nullptr) {
      report(MistakeKind::kOutOfBounds, here(kHostCode),
             "touches an address of the runtime's that lies in no allocation");
    } else if (allocation->isPinned() && allocation->freedAt == nullptr) {
      guards_.trip(address);
      return true;
    } else {
      report(allocation->onHost ? MistakeKind::kUseAfterFree : MistakeKind::kDeviceDereference, here(kHostCode),
             format("touches byte {} of {}, which {}", address - allocation->address, *allocation,
                    allocation->onHost ? "was freed" : "only aclrtMemcpy and its kin can reach"),
             allocation->history());
    }
    return inquiry::substitutePoisonedPage(address);
  }

  const pid_t process_ = getpid();
  Allocations allocations_;
  Handles handles_;
  Rebindings rebindings_;
  PinnedGuards guards_{allocations_};
  Timeline timeline_{[this](const auto&... conflict) { reportConflict(conflict...); },
                     [this](int32_t stream, uint64_t position) { guards_.liftUpTo(stream, position); }};
  QueuedCopies copies_{timeline_, guards_};
};

// Later than any atexit handler could be, so after the program's own destructors have freed what they will.
[[gnu::destructor]] void checkAtExit() {
  if (observer != nullptr) guarded("exit", [] { immortal<Checker>().processEnds(); });
}

}  // namespace

runtime::Observer& checker() { return immortal<Checker>(); }

}  // namespace foothill::check
