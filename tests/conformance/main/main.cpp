// The backend, instruction set, chip profile and checking mode under test come from the environment.
#include <filesystem>

#include "tests/support/accepted.h"
#include "tests/support/coverage.h"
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

// Runs after the tests, and its failures count as theirs do.
class Coverage : public testing::Environment {
 public:
  explicit Coverage(std::string program) : program_(std::move(program)) {}

  void TearDown() override {
    printDeclines();
    if (const char* path = std::getenv("CONFORMANCE_SAMPLES")) writeSamples(path, samplesSoFar());
    writeAccepted(program_);
    const bool isFull = chipProfile() == Chip::kDefault && GTEST_FLAG_GET(filter) == suitesOfProfile() &&
                        std::getenv("GTEST_TOTAL_SHARDS") == nullptr;
    // rows_<family> holds the rows of that family alone.
    constexpr std::string_view kPrefix = "rows_";
    if (isFull) expectEveryOperatorRan(program_.starts_with(kPrefix) ? program_.substr(kPrefix.size()) : "");
  }

 private:
  std::string program_;
};

int runSuite(const std::string& program) {
  if (isChildProcess()) {
    // A child exits at the end of its body, so to return from here is never to have reached it.
    return RUN_ALL_TESTS() + 1;
  }
  if (GTEST_FLAG_GET(filter) == "*") GTEST_FLAG_SET(filter, suitesOfProfile());
  testing::UnitTest::GetInstance()->listeners().Append(new FreshStart);
  testing::AddGlobalTestEnvironment(new Coverage(program));
  const int status = RUN_ALL_TESTS();
  closeDevice();
  return status;
}

}  // namespace
}  // namespace foothill::test

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  try {
    return foothill::test::runSuite(std::filesystem::path(argv[0]).filename());
  } catch (const testing::AssertionException&) {
    return 1;  // The device could not be opened or closed, and the reason has been printed.
  }
}
