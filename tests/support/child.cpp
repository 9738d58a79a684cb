#include "tests/support/child.h"

#include <gtest/gtest.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <memory>

#include "tests/support/process.h"

namespace foothill::test {
namespace {

constexpr const char* kChildVariable = "CONFORMANCE_CHILD";
constexpr int kSkippedStatus = 77;

using TemporaryFile = std::unique_ptr<FILE, int (*)(FILE*)>;

const char* wantedChild() { return std::getenv(kChildVariable); }

const testing::TestInfo& currentTest() { return *testing::UnitTest::GetInstance()->current_test_info(); }

// Counts the children of the current test, restarting when the test is run again.
std::string nextChildNumber() {
  const testing::TestResult& result = *currentTest().result();
  int count = 0;
  for (int i = 0; i < result.test_property_count(); ++i) {
    const testing::TestProperty& property = result.GetTestProperty(i);
    if (std::string_view(property.key()) == "children") count = std::stoi(property.value());
  }
  testing::Test::RecordProperty("children", count + 1);
  return std::to_string(count);
}

std::string_view variableName(std::string_view assignment) { return assignment.substr(0, assignment.find('=')); }

std::vector<std::string> environmentWith(const Settings& settings) {
  std::vector<std::string> environment;
  for (char** inherited = environ; *inherited != nullptr; ++inherited) {
    // GoogleTest's variables would shard or repeat the child, or have it overwrite the parent's report.
    if (!variableName(*inherited).starts_with("GTEST_")) environment.emplace_back(*inherited);
  }
  for (const std::string& setting : settings) {
    std::erase_if(environment, [&](const std::string& entry) { return variableName(entry) == variableName(setting); });
    if (variableName(setting) != setting) environment.push_back(setting);
  }
  return environment;
}

std::vector<char*> nullTerminated(std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1);
  std::transform(strings.begin(), strings.end(), pointers.begin(), [](std::string& text) { return text.data(); });
  return pointers;
}

std::string thisProgram() {
  std::array<char, PATH_MAX> path{};
  if (readlink("/proc/self/exe", path.data(), path.size() - 1) < 0) failTest("Cannot find the running program");
  return path.data();
}

std::string contentsOf(FILE* file) {
  std::string text(static_cast<size_t>(lseek(fileno(file), 0, SEEK_END)), '\0');
  if (pread(fileno(file), text.data(), text.size(), 0) < 0) failTest("Cannot read the child's output");
  return text;
}

ChildResult spawnChild(Settings settings, const std::string& number) {
  settings.push_back(std::string(kChildVariable) + "=" + number);
  std::vector<std::string> environment = environmentWith(settings);
  const std::string filter =
      std::string("--gtest_filter=") + currentTest().test_suite_name() + "." + currentTest().name();
  std::vector<std::string> command{
      "sh", "-c", "exec $CONFORMANCE_EMULATOR \"$@\"", "sh", thisProgram(), filter, "--gtest_brief=1"};

  const TemporaryFile output(std::tmpfile(), std::fclose);
  const TemporaryFile errors(std::tmpfile(), std::fclose);
  if (!output || !errors) failTest("Cannot create files for the child's output");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, fileno(output.get()), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, fileno(errors.get()), STDERR_FILENO);
  pid_t child = 0;
  const int error = posix_spawn(&child, "/bin/sh", &actions, nullptr, nullTerminated(command).data(),
                                nullTerminated(environment).data());
  posix_spawn_file_actions_destroy(&actions);

  int status = 0;
  if (error != 0 || waitpid(child, &status, 0) != child) failTest("Cannot run a child process");
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), contentsOf(output.get()),
          contentsOf(errors.get())};
}

[[noreturn]] void runBodyAndExit(const std::function<void()>& body) {
  try {
    body();
  } catch (const testing::AssertionException&) {
    // Already reported, as a failure or a skip.
  }
  const testing::TestResult& result = *currentTest().result();
  const int status = result.Skipped() ? kSkippedStatus : static_cast<int>(result.Failed());
  std::exit(status);  // What the library does at exit is under test too.
}

}  // namespace

bool isChildProcess() { return wantedChild() != nullptr; }

void inChild(const Settings& settings, const std::function<void()>& body,
             const std::function<void(const ChildResult&)>& inspect) {
  const std::string number = nextChildNumber();
  if (const char* wanted = wantedChild()) {
    if (number == wanted) runBodyAndExit(body);
    return;
  }
  SCOPED_TRACE("In a child with " + testing::PrintToString(settings));
  const ChildResult result = spawnChild(settings, number);
  if (result.exitStatus == kSkippedStatus) GTEST_SKIP() << result.output;
  inspect(result);
}

void inChild(const Settings& settings, const std::function<void()>& body) {
  inChild(settings, body,
          [](const ChildResult& result) { EXPECT_EQ(result.exitStatus, 0) << result.output << result.errors; });
}

}  // namespace foothill::test
