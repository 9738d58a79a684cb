#include "tests/bench/report.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <map>
#include <thread>

#include "tests/bench/onednn.h"

namespace foothill::bench {
namespace {

std::string processorName() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    if (line.starts_with("model name")) return line.substr(line.find(':') + 2);
  }
  return "an unnamed processor";
}

std::string ratioOf(double theirs, double ours) { return theirs > 0 ? fmt::format("{:.2f}", theirs / ours) : ""; }

std::string rateOf(const Timing& timing) {
  if (timing.operations > 0) return fmt::format("{:.0f} GFLOPS", timing.operations / timing.foothill * 1e-9);
  return timing.bytes > 0 ? fmt::format("{:.1f} GB/s", static_cast<double>(timing.bytes) / timing.foothill * 1e-9) : "";
}

struct Column {
  const char* title;
  int width;
  std::string cell;
};

// The first row tells whether the table has a column for oneDNN.
std::vector<Column> columnsOf(const Table& table, const Row& row) {
  const Timing& timing = row.timing;
  std::vector<Column> columns{
      {"Case", 46, row.timed->name},
      {"Threads", 7, std::to_string(row.threads)},
      {"Foothill", 9, duration(timing.foothill)},
      {"Rate", 11, rateOf(timing)},
      {"Of limit", 8, timing.limit > 0 ? fmt::format("{:.0f}%", timing.limit / timing.foothill * 100) : ""},
      {"PyTorch", 9, duration(timing.pytorch)},
      {"Ratio", 6, ratioOf(timing.pytorch, timing.foothill)},
  };
  if (table.rows[0].timing.oneDnn > 0) {
    columns.push_back({"oneDNN", 9, duration(timing.oneDnn)});
    columns.push_back({"Ratio", 6, ratioOf(timing.oneDnn, timing.foothill)});
  }
  if (std::ranges::any_of(table.group->cases, [](const Case& each) { return !each.baseline.name.empty(); })) {
    const std::string times =
        timing.baseline > 0 ? ratioOf(timing.foothill, timing.baseline) + " times " + row.timed->baseline.name : "";
    columns.push_back({"Our time against", 28, times});
  }
  return columns;
}

// The first column is aligned left, and the others right.
std::string lineOf(const std::vector<Column>& columns, const std::function<std::string(const Column&)>& text) {
  std::string line = fmt::format("| {:<{}} |", text(columns[0]), columns[0].width);
  for (size_t i = 1; i < columns.size(); ++i) line += fmt::format(" {:>{}} |", text(columns[i]), columns[i].width);
  return line + '\n';
}

}  // namespace

std::string duration(double seconds) {
  if (seconds == 0) return "";
  if (seconds < 1e-6) return fmt::format("{:.0f} ns", seconds * 1e9);
  return seconds < 1e-3 ? fmt::format("{:.1f} us", seconds * 1e6) : fmt::format("{:.2f} ms", seconds * 1e3);
}

std::string describeMachine() {
  const auto peer = [](const std::string& name, const std::string& version) {
    return version.empty() ? "no " + name : name + " " + version;
  };
  return fmt::format("Foothill {} (compiler {}), {} and {}, on {}, {} threads.\n", FOOTHILL_VERSION, __VERSION__,
                     peer("PyTorch", pytorch::version()), peer("oneDNN", onednn::version()), processorName(),
                     std::thread::hardware_concurrency());
}

std::string tableHead(const Table& table) {
  const std::vector<Column> columns = columnsOf(table, table.rows[0]);
  const auto rule = [&](const Column& column) {
    return std::string(column.width - 1, '-') + (&column == columns.data() ? '-' : ':');
  };
  return fmt::format("\n### {}\n\n", table.group->title) + lineOf(columns, &Column::title) + lineOf(columns, rule);
}

std::string tableLine(const Table& table, const Row& row) { return lineOf(columnsOf(table, row), &Column::cell); }

std::string summary(const Table& table) {
  std::string text;
  for (const auto& [peer, time] : {std::pair{"PyTorch", &Timing::pytorch}, std::pair{"oneDNN", &Timing::oneDnn}}) {
    std::map<int, std::pair<double, int>> logSums;
    for (const Row& row : table.rows) {
      if (row.timing.*time == 0) continue;
      logSums[row.threads].first += std::log(row.timing.*time / row.timing.foothill);
      ++logSums[row.threads].second;
    }
    std::string means;
    for (const auto& [threads, logs] : logSums) {
      means += fmt::format("{}{:.2f} at {} thread{}", means.empty() ? "" : ", ", std::exp(logs.first / logs.second),
                           threads, threads > 1 ? "s" : "");
    }
    if (!means.empty()) text += fmt::format("\nGeometric mean of the ratios to {}: {}.\n", peer, means);
  }
  return text;
}

}  // namespace foothill::bench
