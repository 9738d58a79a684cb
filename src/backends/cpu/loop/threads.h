#pragma once

#include <cstdint>

namespace foothill::backends::cpu {

// Work is measured in the bytes that could be moved in the same time. This much takes 10 to 20 microseconds; less is
// over before a second thread, even one that is awake, has paid for itself.
inline constexpr int64_t kParallelFromBytes = int64_t{512} << 10;

// Makes a forked child, which has no workers, keep all work on the calling thread.
void prepareThreadsForFork();

// How many threads share work that takes as long as moving this many bytes.
int threadsFor(int64_t bytes);

using RangeTask = void (*)(const void* context, int64_t begin, int64_t end);
void runInParallel(int64_t count, int threads, RangeTask task, const void* context);

// Calls body(begin, end) on ranges that cover [0, count), in the standard floating-point mode if the caller is in it.
// The ranges depend only on `count` and threadsFor(bytes), whichever threads come to run them. Small work is one range,
// on the calling thread. The first exception that `body` throws reaches the caller.
template <class Body>
void forRanges(int64_t count, int64_t bytes, const Body& body) {
  const int threads = count > 1 ? threadsFor(bytes) : 1;
  if (threads == 1) return body(0, count);
  runInParallel(
      count, threads,
      [](const void* context, int64_t begin, int64_t end) { (*static_cast<const Body*>(context))(begin, end); }, &body);
}

}  // namespace foothill::backends::cpu
