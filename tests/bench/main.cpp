#include <getopt.h>
#include <strings.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <sstream>
#include <thread>
#include <utility>

#include "tests/bench/other_build.h"
#include "tests/bench/report.h"

namespace foothill::bench {
namespace {

constexpr const char* kUsage = R"(usage: ./run bench [OPTION...] [TEXT...]
Times Foothill beside PyTorch, oneDNN and a loop that only moves the same bytes or only multiplies and adds. With TEXT,
runs the cases whose names hold any of it; a TEXT that ends in $ must end the name. For PyTorch, set FOOTHILL_TORCH to
the folder that cmake/install-pytorch prints when building. For oneDNN, install libdnnl-dev first.
  -g, --group NAME    a group of cases, or all; may be repeated (default: headline)
  -t, --threads N     this thread count alone (default: 1, then all)
  -q, --quick         5 samples in place of 21
  -s, --short         --quick, with the groups products, rows, layers, attention and calls
  -a, --against DIR   time Foothill alone, in turns with the libraries in DIR; Ratio is their time over ours
  -l, --list          name the groups and cases
  -r, --record DIR    write the tables into DIR/results.md and the chart to DIR/performance.svg
)";

struct Options {
  std::vector<std::string> groups;
  std::vector<std::string> texts;
  std::vector<int> threadCounts;
  std::string recordFolder;
  std::string otherLibraries;
  bool quick = false;
  bool list = false;
};

[[noreturn]] void quit(const std::string& message, int status) {
  (status == 0 ? std::cout : std::cerr) << message << std::flush;
  std::exit(status);
}

Options parseOptions(int argc, char** argv) {
  constexpr option kOptions[] = {{"group", 1, nullptr, 'g'},  {"threads", 1, nullptr, 't'}, {"quick", 0, nullptr, 'q'},
                                 {"short", 0, nullptr, 's'},  {"against", 1, nullptr, 'a'}, {"list", 0, nullptr, 'l'},
                                 {"record", 1, nullptr, 'r'}, {"help", 0, nullptr, 'h'},    {}};
  Options options;
  for (int letter = 0; (letter = getopt_long(argc, argv, "g:t:qsa:lr:h", kOptions, nullptr)) != -1;) {
    if (letter == 'g') options.groups.emplace_back(optarg);
    if (letter == 't') options.threadCounts.push_back(std::atoi(optarg));
    if (letter == 'r') options.recordFolder = optarg;
    if (letter == 'a') options.otherLibraries = optarg;
    if (letter == 's') {
      for (const Group& group : layerGroups()) options.groups.push_back(group.name);
    }
    options.quick = options.quick || letter == 'q' || letter == 's';
    options.list = options.list || letter == 'l';
    if (letter == 'h' || letter == '?') quit(kUsage, letter == 'h' ? 0 : 2);
  }
  options.texts.assign(argv + optind, argv + argc);
  if (options.groups.empty()) options.groups = {options.list ? "all" : "headline"};
  if (options.threadCounts.empty()) {
    options.threadCounts = {1};
    const auto all = static_cast<int>(std::thread::hardware_concurrency());
    if (all > 1) options.threadCounts.push_back(all);
  }
  return options;
}

bool isChosen(const Options& options, const Group& group, const Case& candidate) {
  const std::string name = candidate.name + '$';
  const auto namesGroup = [&](const std::string& text) { return text == "all" || text == group.name; };
  const auto isInName = [&](const std::string& text) { return strcasestr(name.c_str(), text.c_str()) != nullptr; };
  return std::ranges::any_of(options.groups, namesGroup) &&
         (options.texts.empty() || std::ranges::any_of(options.texts, isInName));
}

void writeFile(const std::string& path, const std::string& text) {
  if (!(std::ofstream(path) << text << std::flush)) quit("Cannot write " + path + "\n", 1);
}

// The page keeps its own text; only what lies between the two marks is replaced.
void recordTables(const std::string& path, const std::string& tables) {
  const std::string begin = "<!-- measured -->\n";
  const std::string end = "<!-- end of measured -->\n";
  std::ostringstream contents;
  contents << std::ifstream(path).rdbuf();
  std::string page = contents.str();
  if (page.find(begin) == std::string::npos) page += begin + end;
  const size_t first = page.find(begin) + begin.size();
  writeFile(path, page.replace(first, page.find(end, first) - first, tables));
}

class Benchmark {
 public:
  explicit Benchmark(Options options) : options_(std::move(options)) { show(describeMachine()); }

  void run(const Group& group) {
    Table table{&group, {}};
    for (const Case& candidate : group.cases) {
      if (!isChosen(options_, group, candidate)) continue;
      if (options_.list) {
        std::cout << group.name << ": " << candidate.name << '\n';
      } else if (!options_.otherLibraries.empty()) {
        addComparisons(group, candidate);
      } else {
        addRows(table, candidate);
      }
      anyChosen_ = true;
    }
    if (table.rows.empty()) return;
    show(summary(table));
    if (group.name == "threads") showIdleLoad(table.rows.back());
    if (chart_.empty()) chart_ = chart(table);
  }

  // A wrong result is a failure. A slow one never is.
  [[nodiscard]] int finish() const {
    if (!anyChosen_) quit("No case has such a name and group; --list names them.\n", 2);
    if (failed_) return 1;
    if (!options_.recordFolder.empty()) {
      recordTables(options_.recordFolder + "/results.md", text_);
      writeFile(options_.recordFolder + "/performance.svg", chart_);
    }
    return 0;
  }

 private:
  void show(const std::string& text) {
    std::cout << text << std::flush;
    text_ += text;
  }

  void addRows(Table& table, const Case& timed) {
    for (const int threads : options_.threadCounts) {
      const std::optional<Timing> timing = measure(timed, threads, options_.quick);
      failed_ = failed_ || !timing;
      if (!timing) return;
      if (timing->isMissing) {
        std::cerr << timed.name << " is left out, since the libraries lack its operator.\n";
        return;
      }
      table.rows.push_back({&timed, threads, *timing});
      if (table.rows.size() == 1) show(tableHead(table));
      show(tableLine(table, table.rows.back()));
    }
  }

  void addComparisons(const Group& group, const Case& timed) {
    for (const int threads : options_.threadCounts) {
      const std::string line = comparisonLine(options_.otherLibraries, group, timed, threads, options_.quick);
      if (line.empty()) return;
      if (std::exchange(comparedGroup_, &group) != &group) show(comparisonHead(group));
      show(line);
    }
  }

  void showIdleLoad(const Row& last) {
    const std::optional<double> load = measureIdleLoad(*last.timed, last.threads);
    failed_ = failed_ || !load;
    if (!load) return;
    show("\nIn the idle second after a call, the process used " + std::to_string(static_cast<int>(*load * 1e6)) +
         " us of processor time.\n");
  }

  Options options_;
  std::string text_;
  std::string chart_;
  const Group* comparedGroup_ = nullptr;
  bool anyChosen_ = false;
  bool failed_ = false;
};

}  // namespace
}  // namespace foothill::bench

int main(int argc, char** argv) try {
  using namespace foothill::bench;
  std::vector<Group> groups;
  for (const auto make : {coreGroups, layerGroups, quantisedGroups, operatorGroups})
    std::ranges::move(make(), std::back_inserter(groups));
  if (argc == 5 && std::string_view(argv[1]) == "--alone") return printTimeAlone(groups, argv + 2);
  Benchmark benchmark(parseOptions(argc, argv));
  for (const Group& group : groups) benchmark.run(group);
  return benchmark.finish();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
