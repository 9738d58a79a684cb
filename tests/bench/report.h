// Timings set against their targets, as text, as Markdown and as a chart.
#pragma once

#include "tests/bench/measure.h"

namespace foothill::bench {

struct Row {
  const Case* timed;
  int threads;
  Timing timing;
  // Foothill's time at one thread, if this row has more and both were measured.
  double oneThread = 0;

  // PyTorch's time over ours; 0 if there is none.
  [[nodiscard]] double ratio() const { return timing.pytorch / timing.foothill; }
};

struct Table {
  const Group* group;
  std::vector<Row> rows;
};

struct Verdict {
  std::string targets;
  bool met = true;
};

Verdict judge(const Row& row);

// The processor and the versions.
std::string describeMachine();

// A Markdown table whose columns line up, so that it reads well in a terminal too.
std::string tableHead(const Group& group);
std::string tableLine(const Row& row);
// The geometric means of the ratios, and how many rows met their targets.
std::string summary(const Table& table);

// The ratios to PyTorch as SVG bars.
std::string chart(const Table& table);

}  // namespace foothill::bench
