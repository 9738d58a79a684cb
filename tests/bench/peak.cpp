#include "tests/bench/peak.h"

#include <hwy/highway.h>

namespace foothill::bench {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Enough to hide the latency of every unit, and few enough for 16 registers.
#define EACH_SUM(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11)
constexpr int kSums = 12;

void runSums(double operations) {
  const hn::ScalableTag<float> tag;
  // Volatile, so that the compiler can neither work the sums out nor drop them.
  volatile float opaque = 0.5F;
  const auto half = hn::Set(tag, static_cast<float>(opaque));
  const auto steps = static_cast<int64_t>(operations / static_cast<double>(hn::Lanes(tag) * 2 * kSums));
#define DECLARE(i) auto sum##i = hn::Set(tag, opaque + (i));
#define STEP(i) sum##i = hn::MulAdd(sum##i, half, half);
#define KEEP(i) opaque = hn::GetLane(hn::SumOfLanes(tag, sum##i));
  EACH_SUM(DECLARE)
  for (int64_t step = 0; step < steps; ++step) {
    EACH_SUM(STEP)
  }
  EACH_SUM(KEEP)
}

}  // namespace

void multiplyAndAdd(double operations, int threads) {
  if (threads == 1) return runSums(operations);
#pragma omp parallel for num_threads(threads)
  for (int part = 0; part < threads; ++part) runSums(operations / threads);
}

}  // namespace foothill::bench
