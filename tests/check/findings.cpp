#include "tests/check/findings.h"

#include <sstream>

namespace foothill::test {
namespace {

std::vector<std::string> kindsReportedIn(const std::string& text) {
  const std::string prefix = "foothill check: ";
  std::vector<std::string> kinds;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(prefix)) kinds.push_back(line.substr(prefix.size()));
  }
  return kinds;
}

void expectOutcome(const char* mode, int exitStatus, const std::vector<std::string>& kinds, const Fragments& fragments,
                   const Program& program) {
  inChild(
      {mode, "ASCEND_GLOBAL_LOG_LEVEL=4"},
      [&] {
        openDevice();
        program();
      },
      [&](const ChildResult& result) {
        EXPECT_EQ(result.exitStatus, exitStatus) << result.output << result.errors;
        EXPECT_EQ(kindsReportedIn(result.errors), kinds) << result.errors;
        expectMentions(result.errors, fragments);
      });
}

}  // namespace

void expectFinding(const std::string& kind, const Fragments& fragments, const Program& program) {
  Fragments withStack = fragments;
  withStack.emplace_back("\n    #0 ");
  expectOutcome("FOOTHILL_CHECK=1", 86, {kind}, withStack, program);
}

void expectWarning(const std::string& kind, const Fragments& fragments, const Program& program) {
  expectOutcome("FOOTHILL_CHECK=1", 0, {"warning: " + kind}, fragments, program);
}

void expectNoFinding(const Program& program) { expectOutcome("FOOTHILL_CHECK=1", 0, {}, {}, program); }

void expectToGoOn(const std::vector<std::string>& kinds, const Program& program) {
  expectOutcome("FOOTHILL_CHECK=warn", 0, kinds, {}, program);
}

}  // namespace foothill::test
