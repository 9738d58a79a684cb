// The benchmark's cases and their targets.
#pragma once

#include "tests/bench/job.h"

namespace foothill::bench {

using Build = std::function<void(Job&)>;

// Another job of Foothill's, which a case should keep pace with.
struct Baseline {
  std::string name;
  Build build;
  // The case may take `slack` times as long for each time the work, or for each time the streaming loop's time if it
  // has more work and that grows faster, as it does on leaving a cache.
  double slack = 1.25;
  double work = 1;
};

struct Case {
  std::string name;
  Build build;
  // Targets; 0 is none. PyTorch's time over ours, and the streaming loop's time over ours.
  double leastRatio = 0;
  double leastShare = 0;
  // The targets hold at one thread only.
  bool inCache = false;
  Baseline baseline = {};
  // Runs in checking mode, and its baseline without.
  bool checked = false;
};

struct Group {
  std::string name;
  std::string title;
  std::vector<Case> cases;
  // For the geometric mean of the ratios at one thread.
  double leastMean = 0;
};

inline constexpr int64_t k256K = int64_t{1} << 18;
inline constexpr int64_t k1M = int64_t{1} << 20;
inline constexpr int64_t k16M = int64_t{1} << 24;

// The first five families, and how their speed holds up away from the headline shapes.
std::vector<Group> coreGroups();
// Every operator on large tensors, and whole workloads.
std::vector<Group> operatorGroups();

}  // namespace foothill::bench
