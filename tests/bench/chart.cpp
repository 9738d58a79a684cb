#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "tests/bench/report.h"

namespace foothill::bench {
namespace {

constexpr int kWidth = 760;
constexpr int kLabelWidth = 230;
constexpr int kTop = 56;
constexpr int kBarHeight = 10;
constexpr int kCaseGap = 6;

const char* colourOf(int threads) { return threads == 1 ? "#1f6fb2" : "#e08a1e"; }

std::string label(double x, int y, const char* anchor, const std::string& text, int size = 12) {
  return fmt::format(R"(<text x="{:.1f}" y="{}" text-anchor="{}" font-size="{}">{}</text>)"
                     "\n",
                     x, y, anchor, size, text);
}

std::string bar(double from, double to, int y, int height, const char* colour) {
  return fmt::format(R"(<rect x="{:.1f}" y="{}" width="{:.1f}" height="{}" fill="{}"/>)"
                     "\n",
                     std::min(from, to), y, std::abs(to - from), height, colour);
}

}  // namespace

// The scale is logarithmic and bars grow from 1, so that a case slower than PyTorch points left.
std::string chart(const Table& table) {
  double least = 1;
  double most = 2;
  int mostThreads = 1;
  for (const Row& row : table.rows) {
    if (row.ratio() > 0) least = std::min(least, row.ratio());
    most = std::max(most, row.ratio());
    mostThreads = std::max(mostThreads, row.threads);
  }
  const auto xOf = [&](double ratio) {
    return kLabelWidth + (kWidth - kLabelWidth - 40) * std::log(ratio / least) / std::log(most / least);
  };

  std::string bars;
  int y = kTop;
  const Case* previous = nullptr;
  for (const Row& row : table.rows) {
    if (row.ratio() == 0) continue;
    if (row.timed != std::exchange(previous, row.timed)) {
      y += kCaseGap;
      bars += label(kLabelWidth - 8, y + kBarHeight + (mostThreads > 1 ? 4 : 0), "end", row.timed->name);
    }
    bars += bar(xOf(1), xOf(row.ratio()), y, kBarHeight - 1, colourOf(row.threads));
    bars +=
        label(xOf(std::max(row.ratio(), 1.0)) + 4, y + kBarHeight - 2, "start", fmt::format("{:.1f}", row.ratio()), 9);
    y += kBarHeight;
  }

  std::string svg = fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{}" height="{}" font-family="sans-serif" fill="#222">)"
      "\n",
      kWidth, y + 12);
  svg += bar(0, kWidth, 0, y + 12, "#fff") + label(12, 22, "start", "PyTorch's time over Foothill's", 15);
  svg += bar(540, 550, 12, kBarHeight, colourOf(1)) + label(555, 21, "start", "1 thread");
  if (mostThreads > 1) {
    svg += bar(630, 640, 12, kBarHeight, colourOf(mostThreads));
    svg += label(645, 21, "start", fmt::format("{} threads", mostThreads));
  }
  for (int tick = 1; tick <= most; tick *= 2) {
    svg += bar(xOf(tick), xOf(tick) + 1, kTop, y - kTop, "#ddd");
    svg += label(xOf(tick), kTop - 6, "middle", std::to_string(tick));
  }
  return svg + bars + "</svg>\n";
}

}  // namespace foothill::bench
