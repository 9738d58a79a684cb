#include <gtest/gtest.h>

#include "backends/cpu/loop/machine.h"

namespace foothill::backends::cpu {
namespace {

TEST(Machine, LooksFarAheadOnlyWhereManyMissesAreInFlight) {
  const auto ahead = [](int64_t firstLevel, bool isAmd) {
    return Machine({firstLevel, 1 << 20, isAmd}).lookahead.cached;
  };
  EXPECT_GT(ahead(48 << 10, true), ahead(32 << 10, true));
  EXPECT_EQ(ahead(48 << 10, false), ahead(32 << 10, true));
  EXPECT_EQ(ahead(0, true), ahead(32 << 10, true));
}

TEST(Machine, KeepsHalfOfTheSecondLevelWithinLimits) {
  const auto resident = [](int64_t secondLevel) { return Machine({32 << 10, secondLevel, false}).residentBytes; };
  EXPECT_EQ(resident(512 << 10), 256 << 10);
  EXPECT_EQ(resident(1280 << 10), 640 << 10);
  EXPECT_EQ(resident(0), 128 << 10);
  EXPECT_EQ(resident(-1), 128 << 10);
  EXPECT_EQ(resident(16 << 20), 1 << 20);
}

}  // namespace
}  // namespace foothill::backends::cpu
