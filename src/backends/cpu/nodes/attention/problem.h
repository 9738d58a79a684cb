#pragma once

#include <cstring>
#include <vector>

#include "backends/cpu/nodes/matmul/product.h"
#include "backends/cpu/nodes/traits.h"
#include "kernels/cpu/attention/rows.h"

// The operands of the attention nodes in one form. The heads that share their keys are stacked, so that row r of a
// sequence is query r / sharing of head r % sharing.
namespace foothill::backends::cpu {

// Keys are taken in multiples of this, which every panel's width divides.
inline constexpr int64_t kKeyUnit = kMaxWidenedColumns;

struct AttendedSequence {
  int64_t item = 0;  // on the first axis of whatever has one for each sequence
  int64_t firstQuery = 0;
  int64_t queries = 0;
  int64_t firstKey = 0;
  int64_t keys = 0;
  int64_t lowest = 0;
  int64_t highest = 0;
  int64_t prefix = 0;
  int64_t firstScore = 0;  // among those of all the sequences
  bool isPadding = false;  // only queries or only keys, which belong to no sequence and whose results are zeros

  // The keys that some of the queries from `first` to `last` may see.
  KeyRange reach(int64_t first, int64_t last) const {
    return {std::max<int64_t>(first + lowest, 0), std::min(keys, std::max(last + highest + 1, prefix))};
  }
};

// The keys or the values.
struct CachedRows {
  const View& codes;
  const View* tail = nullptr;
  const View* scale = nullptr;
  const View* offset = nullptr;

  static int64_t widthOf(const View& view) { return elementCount(view.shape.part(3, view.shape.size())); }
  int64_t width() const { return widthOf(codes) + (tail != nullptr ? widthOf(*tail) : 0); }
  // Whether products can read the rows where they lie.
  bool isPlain() const { return codes.shape.size() == 4 && codes.dtype != DType::kI8 && !tail && !scale; }
};

struct AttentionProblem {
  // Each is for the job of one kind of node.
  static AttentionProblem ofAttention(const Job& job);
  static AttentionProblem ofSequences(const Job& job);
  static AttentionProblem ofGradient(const Job& job);

  const View& query;
  CachedRows key;
  CachedRows value;
  float scale = 1;
  const View* bias = nullptr;
  const View* hidden = nullptr;
  const View* sinks = nullptr;
  const View* table = nullptr;

  bool drops = false;
  float keep = 1;
  const View* keptBits = nullptr;
  uint64_t seed = 0;
  uint64_t offset = 0;

  std::vector<AttendedSequence> sequences = {};

  int64_t groups = key.codes.shape[1];
  int64_t sharing = query.shape[1] / groups;
  int64_t depth = query.shape[3];
  int64_t width = value.width();

  int64_t rowsOf(const AttendedSequence& sequence) const { return sequence.queries * sharing; }
  // How many keys a task takes at a time.
  int64_t blockKeys() const;
  // As forRanges measures work, for one product with the keys and one with the values.
  int64_t workBytes() const;
  int64_t pageAt(int64_t item, int64_t column) const;
};

// One head of a view of rank 4 or more. Bytes of any dtype are read as I8.
inline Matrix headOf(const View& view, int64_t item, int64_t head) {
  const DType dtype = view.size() == 1 ? DType::kI8 : view.dtype;
  return {view.data + (item * view.strides[0] + head * view.strides[1]) * view.size(), dtype, view.strides[2],
          view.strides[view.shape.size() - 1]};
}

inline float floatAt(const Matrix& matrix) {
  float number = 0;
  if (matrix.dtype == DType::kF32) {
    std::memcpy(&number, matrix.data, sizeof number);
  } else {
    widenMatrix(matrix, 1, 1, {&number, 0});
  }
  return number;
}

// Numbers the tasks of all the sequences, each of which has the same count of them for every group.
class SequenceTasks {
 public:
  struct Task {
    const AttendedSequence& sequence;
    int64_t group;
    int64_t part;
    int64_t parts;
  };

  SequenceTasks(const AttentionProblem& p, FunctionRef<int64_t(const AttendedSequence&)> partsOf);
  int64_t count() const { return ends_.back(); }
  Task operator[](int64_t task) const;

 private:
  const AttentionProblem& p_;
  std::vector<int64_t> ends_;
};

}  // namespace foothill::backends::cpu
