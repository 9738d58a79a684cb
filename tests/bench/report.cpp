#include "tests/bench/report.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <map>
#include <thread>

namespace foothill::bench {
namespace {

// Times taken in different processes differ by about this much with no cause.
constexpr double kNoise = 1.15;
constexpr const char* kLine = "| {:<44} | {:>7} | {:>9} | {:>6} | {:>9} | {:>6} | {:>8} | {:<3} | {}\n";

std::string duration(double seconds) {
  if (seconds == 0) return "";
  if (seconds < 1e-6) return fmt::format("{:.0f} ns", seconds * 1e9);
  return seconds < 1e-3 ? fmt::format("{:.1f} us", seconds * 1e6) : fmt::format("{:.2f} ms", seconds * 1e3);
}

std::string processorName() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    if (line.starts_with("model name")) return line.substr(line.find(':') + 2);
  }
  return "an unnamed processor";
}

}  // namespace

Verdict judge(const Row& row) {
  const Case& timed = *row.timed;
  const Timing& timing = row.timing;
  Verdict verdict;
  const auto target = [&](bool met, const std::string& text) {
    verdict.met = verdict.met && met;
    verdict.targets += (verdict.targets.empty() ? "" : "; ") + text;
  };
  const bool counts = row.threads == 1 || !timed.inCache;
  if (counts && timed.leastRatio > 0 && timing.pytorch > 0) {
    target(row.ratio() >= timed.leastRatio, fmt::format("ratio {}", timed.leastRatio));
  }
  if (counts && timed.leastShare > 0) {
    target(timing.streaming / timing.foothill >= timed.leastShare,
           fmt::format("{:.0f}% of limit", timed.leastShare * 100));
  }
  if (timing.baseline > 0) {
    const double growth = timing.baselineStreaming > 0 ? timing.streaming / timing.baselineStreaming : 0;
    const double most = timed.baseline.slack * std::max(timed.baseline.work, growth);
    const double times = timing.foothill / timing.baseline;
    target(times <= most, fmt::format("{:.2f} times the time of {}, at most {:.3g}", times, timed.baseline.name, most));
  }
  if (row.oneThread > 0) {
    const double times = timing.foothill / row.oneThread;
    if (times > kNoise || verdict.targets.empty()) {
      target(times <= kNoise, fmt::format("{:.2f} times the time of 1 thread, at most {}", times, kNoise));
    }
  }
  return verdict;
}

std::string describeMachine() {
  const std::string peer = pytorch::version();
  return fmt::format("Foothill {} (compiler {}) {} on {}, {} threads.\n", FOOTHILL_VERSION, __VERSION__,
                     peer.empty() ? "without PyTorch" : "and PyTorch " + peer, processorName(),
                     std::thread::hardware_concurrency());
}

std::string tableHead(const Group& group) {
  return fmt::format("\n### {}\n\n", group.title) +
         fmt::format(kLine, "Case", "Threads", "Foothill", "GB/s", "PyTorch", "Ratio", "Of limit", "Met", "Target |") +
         fmt::format("|{0:-<46}|{0:-<8}:|{0:-<10}:|{0:-<7}:|{0:-<10}:|{0:-<7}:|{0:-<9}:|-----|--------|\n", "");
}

std::string tableLine(const Row& row) {
  const Timing& timing = row.timing;
  const Verdict verdict = judge(row);
  const char* met = verdict.met ? "yes" : "NO";
  return fmt::format(kLine, row.timed->name, row.threads, duration(timing.foothill),
                     fmt::format("{:.1f}", static_cast<double>(timing.bytes) / timing.foothill * 1e-9),
                     duration(timing.pytorch), timing.pytorch > 0 ? fmt::format("{:.2f}", row.ratio()) : "",
                     timing.streaming > 0 ? fmt::format("{:.0f}%", timing.streaming / timing.foothill * 100) : "",
                     verdict.targets.empty() ? "" : met, verdict.targets + " |");
}

std::string summary(const Table& table) {
  std::map<int, std::pair<double, size_t>> logSums;
  int judged = 0;
  int met = 0;
  for (const Row& row : table.rows) {
    const Verdict verdict = judge(row);
    judged += static_cast<int>(!verdict.targets.empty());
    met += static_cast<int>(!verdict.targets.empty() && verdict.met);
    if (row.ratio() == 0) continue;
    logSums[row.threads].first += std::log(row.ratio());
    ++logSums[row.threads].second;
  }
  std::string text = fmt::format("\n{} of {} rows meet their targets.", met, judged);
  for (const auto& [threads, logs] : logSums) {
    const double mean = std::exp(logs.first / static_cast<double>(logs.second));
    const double least = table.group->leastMean;
    text += fmt::format(" Geometric mean of the ratios at {} thread{}: {:.2f}", threads, threads > 1 ? "s" : "", mean);
    if (threads == 1 && least > 0 && logs.second == table.group->cases.size()) {
      text += fmt::format(" (target {}, {})", least, mean >= least ? "met" : "NOT met");
    }
    text += '.';
  }
  return text + '\n';
}

}  // namespace foothill::bench
