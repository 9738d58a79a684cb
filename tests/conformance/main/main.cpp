// The backend, instruction set, chip profile and checking mode under test come from the environment.
#include "tests/support/harness.h"

namespace foothill::test {
namespace {

// Starts each test with device 0 current and no error text left over, whatever the one before it did.
class FreshStart : public testing::EmptyTestEventListener {
  void OnTestStart(const testing::TestInfo& /*test*/) override {
    openDevice();
    recentError();
  }
};

// Suites named after a chip hold only under its profile, and the others only under the permissive default.
const char* suitesOfProfile() {
  if (chipProfile() == Chip::k910B) return "Chip910B*";
  return chipProfile() == Chip::k950 ? "Chip950*" : "-Chip910B*:Chip950*";
}

int runSuite() {
  if (isChildProcess()) {
    // A child exits at the end of its body, so to return from here is never to have reached it.
    return RUN_ALL_TESTS() + 1;
  }
  if (GTEST_FLAG_GET(filter) == "*") GTEST_FLAG_SET(filter, suitesOfProfile());
  testing::UnitTest::GetInstance()->listeners().Append(new FreshStart);
  const int status = RUN_ALL_TESTS();
  closeDevice();
  return status;
}

}  // namespace
}  // namespace foothill::test

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  try {
    return foothill::test::runSuite();
  } catch (const testing::AssertionException&) {
    return 1;  // The device could not be opened or closed, and the reason has been printed.
  }
}
