#include "check/footprint_index.h"

#include <gtest/gtest.h>

#include <random>
#include <set>

namespace foothill::check {
namespace {

constexpr FoothillAddress kIndexedBase = 1 << 20;

Footprint withAxes(FoothillAddress begin, uint64_t run, Footprint::Axis inner, Footprint::Axis outer) {
  return {begin, begin + run + inner.step * inner.last + outer.step * outer.last, {{{1, run - 1}, inner, outer}}};
}

std::set<FoothillAddress> bytesIn(const Footprint& footprint) {
  std::set<FoothillAddress> bytes{footprint.begin};
  for (const Footprint::Axis& axis : footprint.axes) {
    for (const FoothillAddress byte : std::set(bytes)) {
      for (uint64_t step = 1; step <= axis.last; ++step) bytes.insert(byte + step * axis.step);
    }
  }
  return bytes;
}

TEST(FootprintIndex, OffersTheLastToTouchEachByte) {
  std::mt19937 random(11);
  const auto anyFootprint = [&] {
    constexpr uint64_t kSteps[] = {0, 7, 16, 32, 48, 64};
    const auto anyAxis = [&] { return Footprint::Axis{kSteps[random() % 6], random() % 3}; };
    const FoothillAddress begin = kIndexedBase + random() % 200;
    const uint64_t run = 1 + random() % 12;
    const Footprint::Axis inner = anyAxis();
    return withAxes(begin, run, inner, anyAxis());
  };
  for (int round = 0; round < 60; ++round) {
    FootprintIndex index;
    std::map<FoothillAddress, uint64_t> lastOf;
    for (uint64_t tag = 0; tag < 30; ++tag) {
      const Footprint next = anyFootprint();
      std::set<uint64_t> offered;
      index.anyNear(next, [&](uint64_t candidate) { return offered.insert(candidate), false; });
      for (const FoothillAddress byte : bytesIn(next)) {
        const auto [last, isNew] = lastOf.try_emplace(byte, tag);
        ASSERT_TRUE(isNew || offered.contains(std::exchange(last->second, tag))) << round << ", " << tag;
      }
      index.add(next, tag);
    }
  }
}

TEST(FootprintIndex, PassesOverTheOtherPositionsOfACache) {
  constexpr uint64_t kPositions = 3000;
  const auto position = [](uint64_t at) { return withAxes(kIndexedBase + 32 * at, 32, {32 * kPositions, 3}, {}); };
  FootprintIndex index;
  for (uint64_t at = 0; at < kPositions; ++at) index.add(position(at), at);
  for (const Footprint& sought : {position(1234), Footprint::ofBytes(kIndexedBase + 32 * (kPositions + 1234), 8)}) {
    std::vector<uint64_t> offered;
    index.anyNear(sought, [&](uint64_t tag) { return offered.push_back(tag), false; });
    EXPECT_EQ(offered, std::vector<uint64_t>{1234});
  }
}

}  // namespace
}  // namespace foothill::check
