#include "hccl/failure.h"

#include <algorithm>

#include "base/format.h"

namespace foothill::hccl {

std::string nameRanks(const std::vector<int>& ranks) {
  constexpr size_t kMostShown = 16;
  std::string text = ranks.size() == 1 ? "rank" : "ranks";
  for (size_t i = 0; i < std::min(ranks.size(), kMostShown); ++i) text += format("{} {}", i > 0 ? "," : "", ranks[i]);
  return ranks.size() > kMostShown ? format("{} and {} more", text, ranks.size() - kMostShown) : text;
}

std::string evidenceOf(const std::vector<int>& ranks, const std::string& call, const std::string& stack) {
  return format("  {} called {}\n{}", nameRanks(ranks), call, stack);
}

}  // namespace foothill::hccl
