// Timings as Markdown and as a chart.
#pragma once

#include "tests/bench/measure.h"

namespace foothill::bench {

struct Row {
  const Case* timed;
  int threads;
  Timing timing;

  // PyTorch's time over ours; 0 if there is none.
  [[nodiscard]] double ratio() const { return timing.pytorch / timing.foothill; }
};

struct Table {
  const Group* group;
  std::vector<Row> rows;
};

std::string duration(double seconds);

// The processor and the versions.
std::string describeMachine();

// A Markdown table whose columns line up, so that it reads well in a terminal too.
std::string tableHead(const Table& table);
std::string tableLine(const Table& table, const Row& row);
// The geometric means of the ratios.
std::string summary(const Table& table);

// The ratios to PyTorch as SVG bars.
std::string chart(const Table& table);

}  // namespace foothill::bench
