// Timing. The library reads its thread count and backend once, so each setting gets a worker process of its own.
#pragma once

#include <optional>

#include "tests/bench/cases.h"

namespace foothill::bench {

// Medians in seconds; 0 for what a case does not have.
struct Timing {
  double foothill = 0;
  double pytorch = 0;
  double oneDnn = 0;
  // Of the loop that only moves the bytes or, if there are `operations`, only multiplies and adds.
  double limit = 0;
  double baseline = 0;
  size_t bytes = 0;
  double operations = 0;
  // The libraries lack the operator, so nothing was timed.
  bool isMissing = false;
};

// Checks the case's result, then times it, on `threads` threads. Empty if it failed; the reason has then been printed.
std::optional<Timing> measure(const Case& timed, int threads, bool quick);

// Foothill's time with no other contestant and no check of the result; 0 if the libraries lack the operator.
std::optional<double> measureAlone(const Case& timed, int threads);

// The share of one core that the process uses while asleep, just after a call on `threads` threads.
std::optional<double> measureIdleLoad(const Case& before, int threads);

}  // namespace foothill::bench
