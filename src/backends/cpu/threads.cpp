#include "backends/cpu/threads.h"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <memory>

#include "base/float_mode.h"
#include "base/settings.h"

namespace foothill::backends::cpu {
namespace {

std::atomic<bool> inForkedChild = false;

struct Pool {
  int threads = 1;
  tbb::task_arena* arena = nullptr;  // never destroyed: programs compute in their static destructors
};

// An arena of our own leaves the limits of a host program's oneTBB alone.
Pool startPool() {
  if (settings().threads == 1) return {};
  try {
    const int cores = tbb::info::default_concurrency();
    const int threads = settings().threads > 0 ? settings().threads : cores;
    auto arena = std::make_unique<tbb::task_arena>(std::min(threads, cores));
    arena->initialize();
    return {threads, arena.release()};
  } catch (const std::bad_alloc&) {
    // After a failed start, oneTBB would wait for ever in the next call.
    return {};
  }
}

const Pool& pool() {
  static const Pool kPool = startPool();
  return kPool;
}

}  // namespace

void prepareThreadsForFork() {
  pthread_atfork(nullptr, nullptr, [] { inForkedChild = true; });
}

int threadsFor(int64_t bytes) {
  if (bytes < kParallelFromBytes || inForkedChild) return 1;
  return static_cast<int>(std::min<int64_t>(pool().threads, bytes / (kParallelFromBytes / 8)));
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
  pool().arena->execute([&] {
    // Isolated, so that a host's task that called us and is cancelled does not cancel these.
    tbb::task_group_context group(tbb::task_group_context::isolated);
    tbb::parallel_for(int64_t{0}, pieces, runPiece, tbb::simple_partitioner(), group);
  });
}

}  // namespace foothill::backends::cpu
