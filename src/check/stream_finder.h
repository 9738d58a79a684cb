#pragma once

#include <functional>
#include <map>
#include <optional>
#include <tuple>

#include "check/footprint.h"

namespace foothill::check {

// Finds the streams with unfinished work near some bytes, so that all the others cost nothing.
//
// A use is noted in the one or two aligned cells that cover it, whose size is the power of two above its span.
class StreamFinder {
 public:
  using IsOver = std::function<bool(int32_t stream, uint64_t position)>;

  explicit StreamFinder(IsOver isOver) : isOver_(std::move(isOver)) {}

  void add(const Access& access, int32_t stream, uint64_t position);
  // In rising order, and at least those with a use that conflicts. Nothing, if that takes more than `mostSteps`.
  std::optional<std::vector<int32_t>> near(const Access& access, size_t mostSteps);

 private:
  // The logarithm of a cell's size, its number, and a stream; and that stream's last position there.
  using Cells = std::map<std::tuple<int, uint64_t, int32_t>, uint64_t>;

  bool isStale(const Cells::value_type& entry) const { return isOver_(std::get<2>(entry.first), entry.second); }
  bool collect(Cells& cells, const Footprint& bytes, size_t& stepsLeft, std::vector<int32_t>& streams);

  IsOver isOver_;
  Cells reads_;
  Cells writes_;
  size_t sweepAt_ = 0;
};

}  // namespace foothill::check
