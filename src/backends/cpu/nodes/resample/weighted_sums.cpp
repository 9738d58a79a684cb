// The entries are first sorted by their result, so that each sum is made in registers and written once.
#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>
#include <vector>

#include "backends/cpu/loop/nest.h"
#include "backends/cpu/loop/threads.h"
#include "backends/cpu/loop/tuning.h"
#include "backends/cpu/nodes/indexed/index_check.h"
#include "backends/cpu/nodes/matmul/product.h"
#include "backends/cpu/nodes/traits.h"
#include "kernels/cpu/lanes/arithmetic.h"

namespace foothill::backends::cpu {
namespace {

using Node = node::WeightedSums;

// One set of entries, where they lie.
class GivenEntries {
 public:
  GivenEntries(const Job& job, int64_t set)
      : from_(job.inputs[Node::from], set),
        to_(job.inputs[Node::to], set),
        weights_(job.optional(Node::weights) != nullptr ? Column(*job.optional(Node::weights), set) : Column(&kOne)) {}

  int32_t from(int64_t entry) const { return from_.at<int32_t>(entry); }
  int32_t to(int64_t entry) const { return to_.at<int32_t>(entry); }
  float weight(int64_t entry) const { return weights_.at<float>(entry); }

 private:
  static constexpr float kOne = 1;

  struct Column {
    Column(const View& view, int64_t set)
        : first(view.data + set * view.strides[0] * view.size()), step(view.strides[1] * view.size()) {}
    explicit Column(const float* same) : first(reinterpret_cast<const std::byte*>(same)), step(0) {}
    template <class T>
    T at(int64_t entry) const {
      T value;
      std::memcpy(&value, first + entry * step, sizeof value);
      return value;
    }
    const std::byte* first;
    int64_t step;
  };

  Column from_;
  Column to_;
  Column weights_;
};

struct SortedEntries {
  static uint64_t bytes(const Job& job) {
    const int64_t results = job.outputs[0].shape[job.axis(Node::axis)];
    return (static_cast<uint64_t>(results) + 3) * sizeof(int64_t) +
           job.inputs[Node::from].shape[1] * sizeof(WeightedRow);
  }

  SortedEntries(const Job& job, int64_t set) {
    const int64_t results = job.outputs[0].shape[job.axis(Node::axis)], count = job.inputs[Node::from].shape[1];
    const GivenEntries given(job, set);
    // Counting leaves next[i] at the start of result i, and placing moves it to the end. Result -1 comes first.
    int64_t* const next = reinterpret_cast<int64_t*>(job.scratch) + 1;
    auto* const sorted = reinterpret_cast<WeightedRow*>(next + results + 2);
    std::fill_n(next - 1, results + 2, 0);
    for (int64_t entry = 0; entry < count; ++entry) ++next[given.to(entry) + 1];
    std::partial_sum(next, next + results, next);
    for (int64_t entry = 0; entry < count; ++entry)
      sorted[next[given.to(entry)]++] = {given.from(entry), given.weight(entry)};
    terms = sorted;
    ends = {next, static_cast<size_t>(results)};
  }

  const WeightedRow* terms;
  std::span<const int64_t> ends;
};

// Long lines pass through lanes in bands of results, if each band reads only its own part of x.
class LaneBands {
 public:
  struct Reach {
    int64_t first;
    int64_t count;
  };

  LaneBands(const SortedEntries& entries, int64_t extent, int64_t wanted)
      : results_(std::ssize(entries.ends)), widest_(extent), whole_{0, extent} {
    if (wanted <= 2) return;
    const int64_t each = divideUp(results_, wanted);
    int64_t total = 0, widest = 0;
    for (int64_t first = 0; first < results_; first += each) {
      const std::span terms(entries.terms + entries.ends.data()[first - 1],
                            entries.terms + entries.ends[std::min(first + each, results_) - 1]);
      const auto [low, high] =
          terms.empty() ? std::ranges::minmax_result<WeightedRow>{} : std::ranges::minmax(terms, {}, &WeightedRow::row);
      reaches_.push_back({low.row, high.row - low.row + 1});
      total += reaches_.back().count;
      widest = std::max(widest, reaches_.back().count);
    }
    if (total > 2 * extent) {
      reaches_.clear();
      return;
    }
    results_ = each;
    widest_ = widest;
  }

  int64_t results() const { return results_; }
  int64_t widest() const { return widest_; }
  Reach reachOf(int64_t band) const { return reaches_.empty() ? whole_ : reaches_[band]; }

 private:
  int64_t results_;
  int64_t widest_;
  Reach whole_;
  std::vector<Reach> reaches_;
};

// One set of entries, on the lines that `nest` walks in x and the result.
class SetOfSums {
 public:
  SetOfSums(const SortedEntries& entries, const View& x, const View& y, int axis)
      : entries_(entries), x_(x), y_(y), axis_(axis), nest_(y.shape, std::array{y, x}) {
    nest_.take(nest_.levelOf(axis));
    nest_.orderBy(0);
    const bool areRows = nest_.rank() > 0 && nest_[0].steps[0] == y.size() && nest_[0].steps[1] == x.size();
    int level = 0;
    if (areRows && nest_[0].extent < laneCount() && x.strides[axis] == nest_[0].extent &&
        y.strides[axis] == nest_[0].extent && nest_.rank() > 1 && nest_[1].extent >= kLanesFromLines) {
      width_ = nest_.take(0).extent;
      across_ = nest_.take(0);
      way_ = kLanes;
      return;
    }
    if (!areRows || nest_[0].extent < laneCount()) {
      for (int other = 1; other < nest_.rank(); ++other)
        level = nest_[other].extent > nest_[level].extent ? other : level;
    }
    across_ = nest_.take(level);
    if (areRows && level == 0 && across_.extent >= laneCount()) {
      way_ = kRows;
    } else if (across_.extent >= kLanesFromLines) {
      way_ = kLanes;
    }
  }

  const char* run() {
    const int64_t lines = nest_.count() * across_.extent * width_, results = std::ssize(entries_.ends);
    const int64_t bytes = saturatedProduct(lines, (entries_.ends.back() + results) * (way_ == kLines ? 16 : 4));
    const int64_t linesOfTask = way_ == kRows ? evenPiece(across_.extent, divideUp(across_.extent, kSummedColumns), 1)
                                : way_ == kLanes ? laneCount()
                                                 : kSummedLines;
    const int64_t extent = x_.shape[axis_];
    const LaneBands bands(entries_, extent, way_ == kLanes ? (extent + results) * width_ / kLaneVectors : 1);
    const int64_t resultsOfTask = way_ == kLanes ? bands.results() : kSummedRows;
    const int64_t tasksOfLines = divideUp(results, resultsOfTask);
    nest_.insert(0, inPieces(across_, linesOfTask));
    forRanges(nest_.count() * tasksOfLines, bytes, [&](int64_t begin, int64_t end) {
      const FloatBuffer lanes(way_ == kLanes ? (bands.widest() + bands.results()) * width_ * laneCount() : 0);
      Cursor cursor(nest_, begin / tasksOfLines);
      for (int64_t task = begin; task < end; ++task) {
        const int64_t first = task % tasksOfLines * resultsOfTask,
                      count = pieceOf(across_, linesOfTask, cursor.turn(0)).extent;
        const Matrix rows{x_.data + cursor.offset(1), x_.dtype, x_.strides[axis_], across_.steps[1] / x_.size()};
        const Matrix sums{y_.data + cursor.offset(0), y_.dtype, y_.strides[axis_], across_.steps[0] / y_.size()};
        const auto ends = entries_.ends.subspan(first, std::min(resultsOfTask, results - first));
        if (way_ == kLanes) {
          sumInLanes(rows, bands.reachOf(task % tasksOfLines), sums.from(first, 0), ends, count, lanes.data());
        } else {
          sumRows({rows, sums.from(first, 0), count, entries_.terms, ends});
        }
        if (first + resultsOfTask >= results) cursor.advance();
      }
    });
    return way_ == kRows ? "summed rows" : way_ == kLanes ? "summed lanes" : "summed elements";
  }

 private:
  void sumInLanes(const Matrix& rows, LaneBands::Reach reach, const Matrix& sums, std::span<const int64_t> ends,
                  int64_t count, float* memory) const {
    const int64_t lanes = laneCount(), taken = reach.count * width_, given = std::ssize(ends) * width_;
    const FloatRows in{memory, width_ * lanes}, out{memory + taken * lanes, width_ * lanes};
    intoLanes({rows.from(reach.first, 0).data, rows.dtype, count, rows.columnStride, 0, rows.rowStride / width_},
              {in.data, 1, taken, taken});
    sumRows({in.matrix().from(-reach.first, 0), out.matrix(), width_ * lanes, entries_.terms, ends});
    outOfLanes({out.data, 1, given, given},
               {sums.data, sums.dtype, count, sums.columnStride, 0, sums.rowStride / width_});
  }

  const SortedEntries& entries_;
  const View& x_;
  const View& y_;
  int axis_;
  Nest nest_;
  Axis across_;
  int64_t width_ = 1;  // of short rows that stay together in a lane
  enum { kRows, kLanes, kLines } way_ = kLines;
};

// For so few lines in each set that sorting would take longer than the sums, which are then kept in F64.
const char* scatterLines(const Job& job, int64_t linesOfSet) {
  const View &x = job.inputs[Node::x], &y = job.outputs[0];
  const int axis = job.axis(Node::axis);
  const int64_t entries = job.inputs[Node::from].shape[1], extent = x.shape[axis], results = y.shape[axis];
  Nest lines(y.shape, std::array{y, x});
  lines.take(lines.levelOf(axis));
  forRanges(lines.count(), saturatedProduct(lines.count(), 32 * entries), [&](int64_t begin, int64_t end) {
    const FloatBuffer singles(std::max(extent, results));
    std::vector<double> totals(results + 1);
    for (Cursor line(lines, begin); begin < end; ++begin, line.advance()) {
      const GivenEntries given(job, begin / linesOfSet);
      widenMatrix({x.data + line.offset(1), x.dtype, 0, x.strides[axis]}, 1, extent, {singles.data(), 0});
      std::ranges::fill(totals, 0);
      for (int64_t entry = 0; entry < entries; ++entry) {
        totals[given.to(entry) + 1] += given.weight(entry) * singles.data()[given.from(entry)];
      }
      std::copy(totals.begin() + 1, totals.end(), singles.data());
      narrowMatrix({singles.data(), 0}, 1, results, {y.data + line.offset(0), y.dtype, 0, y.strides[axis]});
    }
  });
  return "scattered sums";
}

const char* runWeightedSums(const Job& job) {
  const int axis = job.axis(Node::axis);
  const int64_t sets = job.inputs[Node::from].shape[0];
  View x = job.inputs[Node::x], y = job.outputs[0];
  checkIndices(job.inputs[Node::from], IndexRange::into(x.shape[axis], false));
  checkIndices(job.inputs[Node::to], {-1, y.shape[axis] - 1});
  const int64_t linesOfSet = elementCount(y.shape) / y.shape[axis] / sets;
  if (linesOfSet < kLanesFromLines && x.shape[axis] <= job.inputs[Node::from].shape[1])
    return scatterLines(job, linesOfSet);
  Shape ofX(x.shape), ofY(y.shape);
  if (sets > 1) ofX[0] = ofY[0] = 1;
  x.shape = ofX;
  y.shape = ofY;
  const char* path = nullptr;
  for (int64_t set = 0; set < sets; ++set) {
    x.data = job.inputs[Node::x].data + set * x.strides[0] * x.size();
    y.data = job.outputs[0].data + set * y.strides[0] * y.size();
    path = SetOfSums(SortedEntries(job, set), x, y, axis).run();
  }
  return path;
}

}  // namespace

const NodeTraits traits::kWeightedSums{
    .run = runWeightedSums, .scratchBytes = SortedEntries::bytes, .writesAnyView = true};

}  // namespace foothill::backends::cpu
