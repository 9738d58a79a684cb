#include "triton/run/grid.h"

#include <atomic>
#include <cstring>
#include <thread>

#include "backends/cpu/loop/machine.h"
#include "backends/cpu/loop/threads.h"
#include "backends/cpu/nodes/matmul/float_buffer.h"
#include "base/float_mode.h"
#include "base/own_threads.h"
#include "base/settings.h"
#include "kernels/cpu/convert.h"
#include "triton/run/bounds.h"
#include "triton/run/guard.h"
#include "triton/run/print.h"

namespace foothill::triton {
namespace {

// As many programs can wait for each other as on a chip, which runs one on each of its cores.
constexpr int kMostWaitingPrograms = 128;
constexpr int kSpinsBetweenYields = 256;

// A bit for each argument whose memory the launch is not known to read. Large stores there may go around the cache.
uint64_t unreadArguments(const Program& program, const Arguments& arguments) {
  uint64_t bits = 0;
  for (size_t index = 0; index < std::min<size_t>(arguments.values.size(), 64); ++index) {
    const auto isSame = [&](size_t loaded) { return arguments.values[loaded] == arguments.values[index]; };
    if (std::ranges::none_of(program.loadedArguments, isSame)) bits |= uint64_t{1} << index;
  }
  return bits;
}

void copyAroundCache(void* to, const void* from, long bytes) {
  static const kernels::cpu::Kernel kCopy = kernels::cpu::copyKernel(1);
  runRow(kCopy, {.out = static_cast<std::byte*>(to),
                 .in = {static_cast<const std::byte*>(from)},
                 .count = bytes,
                 .streaming = true});
}

// What the threads of one launch share.
class Grid {
 public:
  Grid(const LoadedKernel& kernel, const Arguments& arguments, const runtime::KernelTurn& turn)
      : kernel(kernel), arguments(arguments), turn(turn) {}

  void run();
  void runRange(int64_t begin, int64_t end) noexcept;
  // Starts a thread for the next program, which those that are running may be waiting for.
  void relieve() noexcept;

  bool isStopped() const { return isStopped_.load(std::memory_order_relaxed); }
  // With no failure, it ends quietly.
  void stop(std::exception_ptr failure) noexcept {
    if (!isStopped_.exchange(true)) failure_ = std::move(failure);
  }

  const LoadedKernel& kernel;
  const Arguments& arguments;
  const runtime::KernelTurn& turn;

 private:
  void runInOrder() noexcept {
    for (int64_t next = 0; (next = next_++) < arguments.programCount() && !isStopped();) runRange(next, next + 1);
  }

  std::atomic<bool> isStopped_ = false;
  std::exception_ptr failure_;
  std::atomic<int64_t> next_ = 0;
  std::atomic<int> reliefThreads_ = 0;
};

// The host of the programs that one thread runs.
class Worker : FoothillHost {
 public:
  explicit Worker(Grid& grid) : FoothillHost{}, grid_(grid), scratch_(grid.kernel.program.scratchBytes) {
    std::ranges::copy(grid.arguments.grid, count);
    scratch = scratch_.data();
    unread = unreadArguments(grid.kernel.program, grid.arguments);
    ahead = 2 * backends::cpu::machine().lookahead.streaming;
    stream = copyAroundCache;
    arguments = reinterpret_cast<const char*>(grid.arguments.values.data());
    serve = [](FoothillHost* host, int site, void* out, const void* a, const void* b) {
      of(host).attempt([&] { of(host).serveSite(site, out, a, b); });
    };
    fail = [](FoothillHost* host, int site) {
      of(host).attempt([&] { of(host).failAt(site, of(host).siteAt(site).text); });
    };
    reach = [](FoothillHost* host, int site, int origin, unsigned long address, long bytes) {
      void* real = nullptr;
      of(host).attempt([&] { real = of(host).reachAt(site, origin, address, bytes); });
      return real;
    };
    pause = [](FoothillHost* host) { of(host).attempt([&] { of(host).spin(); }); };
    if (settings().check != CheckMode::kOff) bounds_.emplace(grid.kernel, grid.arguments, grid.turn);
  }

  void run(int64_t begin, int64_t end) {
    // A launch names no sizes, so each program is given an equal share of what the cache can keep.
    const int64_t share = backends::cpu::machine().streamingFromBytes / grid_.arguments.programCount();
    const bool crashed = crashes([&] {
      for (int64_t program = begin; program < end && !grid_.isStopped(); ++program) {
        id[0] = static_cast<int>(program % count[0]);
        id[1] = static_cast<int>(program / count[0] % count[1]);
        id[2] = static_cast<int>(program / count[0] / count[1]);
        std::memset(flags, 0, sizeof flags);
        room = share;
        grid_.kernel.library.entry(this);
      }
    });
    kernels::cpu::finishStreaming();
    if (crashed) {
      failAt(site, "it touched an address where there is no memory; FOOTHILL_CHECK=1 finds the lane");
    }
    if (bounds_) bounds_->tellTouches();
  }

 private:
  static Worker& of(FoothillHost* host) { return *static_cast<Worker*>(host); }
  const Site& siteAt(int number) const { return grid_.kernel.program.sites.at(number); }

  // No exception can pass through the kernel's C.
  template <class Body>
  void attempt(const Body& body) {
    try {
      body();
    } catch (...) {
      grid_.stop(std::current_exception());
    }
    if (grid_.isStopped()) abandonBody();
  }

  std::string placeOf(int number) const {
    return format("program ({}, {}, {}) at {}", id[0], id[1], id[2], siteAt(number).location);
  }

  [[noreturn]] void failAt(int number, const std::string& reason) const {
    foothill::fail(FOOTHILL_FAULT, "{}: {}", placeOf(number), reason);
  }

  void serveSite(int number, void* out, const void* a, const void* b) const {
    if (const Routine& routine = grid_.kernel.routines[number]) return routine(out, a, b);
    print(std::get<service::Print>(siteAt(number).service), siteAt(number).text, id, a);
  }

  void* reachAt(int number, int origin, uint64_t address, int64_t bytes) {
    const auto access = std::get<service::Access>(siteAt(number).service);
    void* const real =
        bounds_->reach({access, origin, address, static_cast<uint64_t>(bytes)}, [&] { return placeOf(number); });
    if (real == nullptr) grid_.stop(nullptr);
    return real;
  }

  void spin() {
    if (++spins_ % kSpinsBetweenYields != 0) return;
    // Only a program that has waited for a while is worth a thread.
    if (spins_ % (16 * kSpinsBetweenYields) == 0) grid_.relieve();
    std::this_thread::yield();
  }

  Grid& grid_;
  backends::cpu::AlignedBuffer<char> scratch_;
  std::optional<Bounds> bounds_;
  int64_t spins_ = 0;
};

void Grid::runRange(int64_t begin, int64_t end) noexcept {
  try {
    const StandardFloatMode mode;
    Worker(*this).run(begin, end);
  } catch (...) {
    stop(std::current_exception());
  }
}

void Grid::relieve() noexcept {
  if (next_ >= arguments.programCount() || reliefThreads_ >= kMostWaitingPrograms) return;
  ++reliefThreads_;
  try {
    startThread([this] {
      runInOrder();
      --reliefThreads_;
    });
  } catch (const std::exception&) {
    --reliefThreads_;
  }
}

void Grid::run() {
  const int64_t programs = arguments.programCount();
  const auto work =
      static_cast<int64_t>(std::min(1e15, static_cast<double>(programs) * static_cast<double>(kernel.program.work)));
  if (kernel.program.mayWait) {
    backends::cpu::forRanges(programs, work, [&](int64_t /*begin*/, int64_t /*end*/) { runInOrder(); });
    while (reliefThreads_ > 0) std::this_thread::yield();
  } else {
    backends::cpu::forRanges(programs, work, [&](int64_t begin, int64_t end) { runRange(begin, end); });
  }
  if (failure_) std::rethrow_exception(failure_);
}

}  // namespace

void runGrid(const LoadedKernel& kernel, const Arguments& arguments, const runtime::KernelTurn& turn) {
  Grid(kernel, arguments, turn).run();
}

}  // namespace foothill::triton
