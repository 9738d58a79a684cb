#include <unistd.h>

#include <fstream>

#include "tests/check/findings.h"

namespace foothill::test {
namespace {

[[gnu::noinline]] void overrunKnownly() {
  const Floats two{2, 2, 2, 2};
  const Floats small{0, 0};
  Lane().mul(two, two, floatsAt(small.data(), 4).get());
  EXPECT_EQ(small.read(), (Values{4, 4}));
}

void withSuppressions(const std::string& text, int exitStatus, const Fragments& fragments, const Program& program) {
  const std::string path = testing::TempDir() + "suppressions" + std::to_string(getpid());
  if (!isChildProcess()) std::ofstream(path, std::ios::binary) << text;
  inChild({"FOOTHILL_CHECK=1", "FOOTHILL_SUPPRESSIONS=" + path}, program, [&](const ChildResult& result) {
    EXPECT_EQ(result.exitStatus, exitStatus) << text << result.output << result.errors;
    EXPECT_EQ(result.errors.empty(), fragments.empty()) << text << result.errors;
    expectMentions(result.errors, fragments);
  });
  unlink(path.c_str());
}

TEST(Suppressions, SilenceAFindingAndLetItsWorkRun) {
  const Program program = [] { openDevice(), overrunKnownly(); };
  for (const char* text : {"out of bounds", "*:overrunKnownly", "Out-Of-Bounds : test::*overrunKnownly", "*:aclnnMul",
                           "\xEF\xBB\xBF# known\r\n\r\nbad free\r\nout_of_bounds:check_tests # for now\r\n",
                           "# known\rbad free:f\rout of bounds\r", "\t# known\nout of bounds:aclnnMul\t# for now"}) {
    withSuppressions(text, 0, {}, program);
  }
  for (const char* text : {"", "bad free", "out of bounds:anotherFunction", "# out of bounds"}) {
    withSuppressions(text, 86, {"out of bounds"}, program);
  }
}

TEST(Suppressions, CoverWarningsToo) {
  const Program program = [] { aclCreateIntArray(nullptr, 0), aclCreateBoolArray(nullptr, 0); };
  withSuppressions("Warning: leaked descriptor", 0, {}, program);
  withSuppressions("leaked *:aclCreateIntArray", 0, {"descriptor\n  aclCreateBoolArray: 1 x"}, program);
}

TEST(Suppressions, ABadFileStopsTheStart) {
  const Program program = [] { EXPECT_EQ(aclInit(nullptr), ACL_ERROR_INVALID_PARAM); };
  withSuppressions("bad free\nout of bonds:f", 0, {"line 2", "out of bonds", "use after free"}, program);
  for (const char* text : {"#\r\n\r\nout of bonds", "#\r\rout of bonds"})
    withSuppressions(text, 0, {"line 3"}, program);
  withSuppressions(std::string("#\0\n\0", 4), 0, {"UTF-8"}, program);
  for (const char* setting : {"FOOTHILL_SUPPRESSIONS=/no/such/file", "FOOTHILL_SUPPRESSIONS=/"}) {
    inChild({"FOOTHILL_CHECK=1", setting},
            [] { EXPECT_FAILS(aclrtSetDevice(0), ACL_ERROR_INVALID_PARAM, "FOOTHILL_SUPPRESSIONS", "readable"); });
  }
}

}  // namespace
}  // namespace foothill::test
