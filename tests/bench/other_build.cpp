#include "tests/bench/other_build.h"

#include <fmt/core.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "tests/bench/report.h"

namespace foothill::bench {
namespace {

constexpr const char* kComparisonLine = "| {:<46} | {:>7} | {:>10} | {:>11} | {:>6} |\n";

// With this build's libraries if the folder is empty.
double timeWith(const std::string& libraries, const Group& group, const Case& timed, int threads) {
  int ends[2];
  if (pipe(ends) != 0) throw std::runtime_error("No pipe can be made");
  const pid_t child = fork();
  if (child == 0) {
    dup2(ends[1], STDOUT_FILENO);
    if (!libraries.empty()) setenv("LD_LIBRARY_PATH", libraries.c_str(), 1);
    execl("/proc/self/exe", "foothill_bench", "--alone", group.name.c_str(), timed.name.c_str(),
          std::to_string(threads).c_str(), nullptr);
    _exit(1);
  }
  close(ends[1]);
  char text[64] = {};
  const bool answered = read(ends[0], text, sizeof text - 1) > 0;
  close(ends[0]);
  waitpid(child, nullptr, 0);
  if (!answered)
    throw std::runtime_error(timed.name + " failed with the libraries of " +
                             (libraries.empty() ? "this build" : libraries));
  return std::strtod(text, nullptr);
}

}  // namespace

int printTimeAlone(const std::vector<Group>& groups, char** arguments) {
  const auto group = std::ranges::find(groups, arguments[0], &Group::name);
  if (group == groups.end()) return 2;
  const auto timed = std::ranges::find(group->cases, arguments[1], &Case::name);
  if (timed == group->cases.end()) return 2;
  const std::optional<double> seconds = measureAlone(*timed, std::atoi(arguments[2]));
  if (seconds) fmt::print("{}\n", *seconds);
  return seconds ? 0 : 1;
}

std::string comparisonHead(const Group& group) {
  return fmt::format("\n### {}\n\n", group.title) +
         fmt::format(kComparisonLine, "Case", "Threads", "This build", "Other build", "Ratio") +
         fmt::format(kComparisonLine, "---", "--:", "--:", "--:", "--:");
}

std::string comparisonLine(const std::string& otherLibraries, const Group& group, const Case& timed, int threads,
                           bool quick) {
  // The loader would pass over a wrong folder, and time this build twice.
  if (!std::filesystem::exists(otherLibraries + "/libopapi.so"))
    throw std::runtime_error("There is no libopapi.so in " + otherLibraries);
  double ours = kInf;
  double theirs = kInf;
  for (int turn = 0; turn < (quick ? 1 : 3); ++turn) {
    theirs = std::min(theirs, timeWith(otherLibraries, group, timed, threads));
    if (theirs > 0) ours = std::min(ours, timeWith({}, group, timed, threads));
    if (theirs == 0 || ours == 0) return {};
  }
  return fmt::format(kComparisonLine, timed.name, threads, duration(ours), duration(theirs),
                     fmt::format("{:.2f}", theirs / ours));
}

}  // namespace foothill::bench
