// The benchmark's cases.
#pragma once

#include "tests/bench/job.h"

namespace foothill::bench {

using Build = std::function<void(Job&)>;

// Another job of Foothill's, whose time a case is set against.
struct Baseline {
  std::string name;
  Build build;
};

struct Case {
  std::string name;
  Build build;
  Baseline baseline = {};
  // Runs in checking mode, and its baseline without.
  bool checked = false;
};

struct Group {
  std::string name;
  std::string title;
  std::vector<Case> cases;
};

inline constexpr int64_t k256K = int64_t{1} << 18;
inline constexpr int64_t k1M = int64_t{1} << 20;
inline constexpr int64_t k16M = int64_t{1} << 24;

// Mul, Addcmul, LeScalar and the scatters, and how their speed holds up away from the headline shapes.
std::vector<Group> coreGroups();
// Other pointwise and indexed operators on large tensors, and whole workloads.
std::vector<Group> operatorGroups();
// What a model spends its time in: products, normalisations, attention, and calls that are small or have long lists.
std::vector<Group> layerGroups();
// Integer and grouped products.
std::vector<Group> quantisedGroups();

}  // namespace foothill::bench
