// Timing. The library reads its thread count and backend once, so each setting gets a worker process of its own.
#pragma once

#include <optional>

#include "tests/bench/cases.h"

namespace foothill::bench {

// Medians in seconds; 0 for what a case does not have.
struct Timing {
  double foothill = 0;
  double pytorch = 0;
  double streaming = 0;
  double baseline = 0;
  double baselineStreaming = 0;
  size_t bytes = 0;
};

// Checks the case's result, then times it, on `threads` threads. Empty if it failed; the reason has then been printed.
std::optional<Timing> measure(const Case& timed, int threads, bool quick);

// The share of one core that the process uses while asleep, just after a call on `threads` threads.
std::optional<double> measureIdleLoad(const Case& before, int threads);

}  // namespace foothill::bench
