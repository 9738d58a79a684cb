#include "backends/cpu/loop/threads.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <exception>
#include <thread>

#include "base/float_mode.h"
#include "base/fork.h"
#include "base/immortal.h"
#include "base/machine.h"
#include "base/own_threads.h"
#include "base/settings.h"

// The pool is our own because oneTBB and OpenMP end the process when the system refuses them a thread.
namespace foothill::backends::cpu {
namespace {

// Several pieces for each thread even out a worker that starts late.
constexpr int64_t kPiecesPerThread = 4;
// Longer than the gaps between the calls of a model's step, and too short to show in an idle process.
constexpr std::chrono::microseconds kWorkerSpin{300};
constexpr int kCallsBetweenStartAttempts = 1024;

constinit std::atomic<bool> inForkedChild = false;

// Polls for some microseconds, and then lets another thread have the core.
template <class Condition>
bool pollBriefly(const Condition& holds) {
  for (int poll = 0; poll < 256; ++poll) {
    if (holds()) return true;
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    asm volatile("isb");
#endif
  }
  std::this_thread::yield();
  return false;
}

// Moves a thread that is ready to run to another core, and leaves it as free as it was.
void moveOff(pid_t thread, int core) {
  cpu_set_t allowed;
  if (sched_getaffinity(thread, sizeof allowed, &allowed) != 0) return;
  cpu_set_t others = allowed;
  CPU_CLR(core, &others);
  if (sched_setaffinity(thread, sizeof others, &others) == 0) sched_setaffinity(thread, sizeof allowed, &allowed);
}

struct Pieces {
  int64_t elements;
  int64_t count;
  RangeTask task;
  const void* context;

  int64_t boundary(int64_t piece) const { return elements / count * piece + std::min(piece, elements % count); }
  void run(int64_t piece) const { task(context, boundary(piece), boundary(piece + 1)); }
};

// The caller and the workers. Each begins with the same share of every call, whose data is then likely to be in its
// core's cache, and goes on to the far end of the others' shares. A worker that comes too late is not waited for.
class Team {
 public:
  // False, with nothing done, if another call has the team.
  bool tryRun(const Pieces& pieces, int threads) {
    if (taken_.exchange(true, std::memory_order_acquire)) return false;
    size_ = recruit(static_cast<int>(std::min<int64_t>({threads, usableCores(), pieces.count})));
    pieces_ = pieces;
    for (int member = 0; member < size_; ++member) {
      const auto first = static_cast<uint16_t>(pieces.count * member / size_);
      const auto end = static_cast<uint16_t>(pieces.count * (member + 1) / size_);
      members_[member].share.store({first, end}, std::memory_order_relaxed);
    }
    door_.store(kOpen, std::memory_order_release);
    for (int member = 1; member < size_; ++member) {
      ++members_[member].calls;
      members_[member].calls.notify_one();
    }
    clearOwnCore();
    work(0);
    door_ -= kOpen;
    while (!pollBriefly([&] { return door_.load(std::memory_order_acquire) == 0; })) {
    }
    const std::exception_ptr failure = std::exchange(failure_, nullptr);
    failed_.store(false, std::memory_order_relaxed);
    taken_.store(false, std::memory_order_release);
    if (failure) std::rethrow_exception(failure);
    return true;
  }

 private:
  struct alignas(4) Share {
    uint16_t first;
    uint16_t end;
  };
  static_assert(kMaxThreads * kPiecesPerThread <= UINT16_MAX);
  static constexpr int kNowhere = -2;
  struct alignas(128) Member {
    std::atomic<int> calls = 0;
    std::atomic<Share> share = Share{};
    std::atomic<int> core = kNowhere;  // where it last waited
    pid_t thread = 0;
  };
  static constexpr uint32_t kOpen = 1U << 31;

  // Returns how many members there are to share the work, which is fewer if the system refuses a thread.
  int recruit(int wanted) noexcept {
    if (started_ < wanted && --callsUntilAttempt_ <= 0) {
      try {
        for (; started_ < wanted; ++started_) startThread([this, member = started_] { serve(member); });
      } catch (const std::exception&) {
        callsUntilAttempt_ = kCallsBetweenStartAttempts;
      }
    }
    return std::min(wanted, started_);
  }

  // While other threads keep every core busy, as PyTorch's do when they spin, the system is content to leave a worker
  // behind the caller, where it is no help.
  void clearOwnCore() {
    const int own = sched_getcpu();
    for (int member = 1; member < size_; ++member) {
      if (members_[member].core.load(std::memory_order_acquire) != own) continue;
      members_[member].core.store(kNowhere, std::memory_order_relaxed);
      moveOff(members_[member].thread, own);
    }
  }

  [[noreturn]] void serve(int member) {
    members_[member].thread = gettid();
    const StandardFloatMode mode;
    const std::atomic<int>& calls = members_[member].calls;
    for (int seen = 0;;) {
      const auto isCalled = [&] {
        if (const int core = sched_getcpu(); core != members_[member].core.load(std::memory_order_relaxed))
          members_[member].core.store(core, std::memory_order_release);
        return calls.load(std::memory_order_relaxed) != seen;
      };
      const auto giveUp = std::chrono::steady_clock::now() + kWorkerSpin;
      while (!pollBriefly(isCalled)) {
        if (std::chrono::steady_clock::now() > giveUp) calls.wait(seen);
      }
      seen = calls;
      if (!enter()) continue;
      if (member < size_) work(member);
      door_.fetch_sub(1, std::memory_order_release);
    }
  }

  bool enter() {
    uint32_t door = door_.load(std::memory_order_relaxed);
    while ((door & kOpen) != 0) {
      if (door_.compare_exchange_weak(door, door + 1, std::memory_order_acquire)) return true;
    }
    return false;
  }

  // -1 if the share is used up.
  int claim(int member, bool own) {
    Share share = members_[member].share.load(std::memory_order_relaxed);
    while (share.first < share.end) {
      Share rest = share;
      const int piece = own ? rest.first++ : --rest.end;
      if (members_[member].share.compare_exchange_weak(share, rest, std::memory_order_relaxed)) return piece;
    }
    return -1;
  }

  void work(int member) noexcept {
    try {
      for (int step = 0; step < size_; ++step) {
        for (int piece = 0; (piece = claim((member + step) % size_, step == 0)) >= 0;) pieces_.run(piece);
      }
    } catch (...) {
      if (!failed_.exchange(true)) failure_ = std::current_exception();
    }
  }

  std::atomic<bool> taken_ = false;
  int started_ = 1;
  int callsUntilAttempt_ = 0;
  alignas(128) std::atomic<uint32_t> door_ = 0;  // kOpen, and how many workers are in the call
  int size_ = 1;
  Pieces pieces_ = {};
  std::atomic<bool> failed_ = false;
  std::exception_ptr failure_;
  Member members_[kMaxThreads];
};

}  // namespace

void prepareThreadsForFork() {
  static constexpr ForkHandlers kHandlers{.inChild = [] { inForkedChild = true; }};
  atFork(Part::kComputeThreads, kHandlers);
}

int threadsFor(int64_t bytes) {
  if (bytes < kParallelFromBytes) return 1;
  const int most = settings().threads > 0 ? settings().threads : std::min(usableCores(), kMaxThreads);
  return static_cast<int>(std::min<int64_t>(most, bytes / (kParallelFromBytes / 2)));
}

void runInParallel(int64_t count, int threads, RangeTask task, const void* context) {
  const Pieces pieces{count, std::min(count, threads * kPiecesPerThread), task, context};
  const StandardFloatMode mode;
  if (pieces.count > 0 && !inForkedChild && immortal<Team>().tryRun(pieces, threads)) return;
  for (int64_t piece = 0; piece < pieces.count; ++piece) pieces.run(piece);
}

}  // namespace foothill::backends::cpu
