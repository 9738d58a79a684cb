#include "backends/cpu/threads.h"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <pthread.h>

#include <algorithm>
#include <atomic>

#include "base/float_mode.h"
#include "base/settings.h"

namespace foothill::backends::cpu {
namespace {

std::atomic<bool> inForkedChild = false;

int wantedThreads() {
  static const int kWanted = settings().threads > 0 ? settings().threads : tbb::info::default_concurrency();
  return kWanted;
}

// An arena of our own leaves the limits of a host program's oneTBB alone. It outlives static destructors.
tbb::task_arena& arena() {
  static auto* const kArena = new tbb::task_arena(std::min(wantedThreads(), tbb::info::default_concurrency()));
  return *kArena;
}

}  // namespace

void prepareThreadsForFork() {
  pthread_atfork(nullptr, nullptr, [] { inForkedChild = true; });
}

int threadsFor(int64_t bytes) {
  if (bytes < kParallelFromBytes || inForkedChild) return 1;
  return static_cast<int>(std::min<int64_t>(wantedThreads(), bytes / (kParallelFromBytes / 4)));
}

void runInParallel(int64_t count, int threads, RangeTask task, const void* context) {
  // Several pieces for each thread even out a worker that starts late.
  constexpr int64_t kPiecesPerThread = 8;
  const int64_t pieces = std::min(count, threads * kPiecesPerThread);
  const auto boundary = [&](int64_t piece) { return count / pieces * piece + std::min(piece, count % pieces); };
  const auto runPiece = [&](int64_t piece) {
    const StandardFloatMode mode;
    task(context, boundary(piece), boundary(piece + 1));
  };
  arena().execute([&] {
    // Isolated, so that a host's task that called us and is cancelled does not cancel these.
    tbb::task_group_context group(tbb::task_group_context::isolated);
    tbb::parallel_for(int64_t{0}, pieces, runPiece, tbb::simple_partitioner(), group);
  });
}

}  // namespace foothill::backends::cpu
