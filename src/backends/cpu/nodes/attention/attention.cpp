// A task takes some rows of a sequence through its keys, a block at a time, with a running softmax. Only a few rows of
// scores ever exist.
#include <algorithm>
#include <utility>

#include "backends/cpu/loop/threads.h"
#include "backends/cpu/nodes/attention/cache_reader.h"
#include "kernels/cpu/matmul/few_rows.h"

namespace foothill::backends::cpu {
namespace {

// With few rows, the keys and values are read where they lie.
bool packsKeysFor(const AttentionProblem& p, int64_t rows) {
  return rows > kFewRows || p.depth > kMaxFewRowsDepth || p.width > kMaxFewRowsColumns;
}

class AttentionWorker {
 public:
  AttentionWorker(const AttentionProblem& p, std::span<const View> outputs, int64_t taskRows)
      : p_(p),
        outputs_(outputs),
        packed_(packsKeysFor(p, taskRows) ? blockKeys_ * (p.depth + paddedWidth_) : 0),
        buffer_(taskRows * (paddedWidth_ + p.depth)),
        sums_{buffer_.data(), paddedWidth_},
        queries_{sums_[taskRows], p.depth} {}

  void run(const AttendedSequence& sequence, int64_t group, int64_t firstRow) {
    packs_ = packsKeysFor(p_, p_.rowsOf(sequence));
    const int64_t rows = std::min(kQueriesOfTask, p_.rowsOf(sequence) - firstRow);
    rows_.moveTo(sequence, group, firstRow, rows);
    const int64_t stripRows = packs_ ? kTileRows : rows;
    std::fill_n(sums_.data, rows * sums_.stride, 0.0F);
    for (int64_t row = 0; row < rows; ++row) start(row);

    const KeyRange reach = rows_.reach(0, rows);
    for (int64_t first = reach.begin; first < reach.end; first += blockKeys_) {
      rows_.moveTo({first, std::min(first + blockKeys_, reach.end)});
      isPacked_ = false;
      for (int64_t row = 0; row < rows; row += stripRows) attend(row, std::min(stripRows, rows - row));
    }
    for (int64_t row = 0; row < rows; ++row) finish(row);
  }

 private:
  void start(int64_t row) {
    softmax_[row] = {};
    if (rows_.sequence().isPadding) return;
    widenMatrix(rows_.rowOf(p_.query, row), 1, p_.depth, queries_.from(row, 0));
    if (p_.sinks == nullptr) return;
    const float sink = floatAt(matrixOf(*p_.sinks).from(0, rows_.headOfRow(row)));
    if (sink != kHiddenScore) softmax_[row] = {sink, 1};
  }

  void attend(int64_t row, int64_t rows) {
    const float* masks[kFewRows];
    KeyRange keys = rows_.findMasks(row, rows, masks);
    if (keys.empty()) return;
    keys.begin -= keys.begin % kKeyUnit;
    packs_ ? scorePacked(row, rows, keys) : scoreInPlace(rows, keys);
    for (int64_t i = 0; i < rows; ++i) {
      const float* mask = masks[i] != nullptr ? masks[i] + keys.begin : nullptr;
      const float factor = weighScores(scores_[i], mask, keys.count(), p_.scale, softmax_[row + i]);
      if (factor != 1) scaleRow(sums_[row + i], p_.width, factor);
      if (p_.drops) multiplyRow(scores_[i], keys.count(), rows_.findDropout(row + i, keys));
    }
    if (packs_) {
      multiplyTiles({scores(), packedValues_.from(keys.begin, 0), sums_.from(row, 0), rows,
                     evenPiece(p_.width, 1, packedValues_.width), keys.count(), true});
    } else {
      reader_.inRuns(p_.value, inSequence(keys), [&](const Matrix& run, int64_t before, int64_t count) {
        addFewRows({scores().from(0, before), rows, {run}, {0, 0, count, p_.width}, sums_});
      });
    }
  }

  void scorePacked(int64_t row, int64_t rows, KeyRange keys) {
    if (!std::exchange(isPacked_, true)) {
      const KeyRange block = rows_.block();
      packedKeys_ = {packed_.data(), p_.depth, tileColumns()};
      packedValues_ = {packed_.data() + blockKeys_ * p_.depth, blockKeys_, packedKeys_.width};
      packPanels({reader_.whole(p_.key, block).transposed()}, {0, 0, p_.depth, block.count()}, packedKeys_);
      packPanels({reader_.whole(p_.value, block)}, {0, 0, block.count(), p_.width}, packedValues_);
    }
    multiplyTiles({queries_.from(row, 0), packedKeys_.from(0, keys.begin), scores(), rows,
                   evenPiece(keys.count(), 1, packedKeys_.width), p_.depth, false});
  }

  void scoreInPlace(int64_t rows, KeyRange keys) {
    for (int64_t i = 0; i < rows; ++i) std::fill_n(scores_[i], evenPiece(keys.count(), 1, kKeyUnit), 0.0F);
    reader_.inRuns(p_.key, inSequence(keys), [&](const Matrix& run, int64_t before, int64_t count) {
      addFewRows({queries_, rows, {run.transposed()}, {0, 0, p_.depth, count}, scores().from(0, before)});
    });
  }

  void finish(int64_t row) {
    RunningSoftmax& softmax = softmax_[row];
    if (softmax.sum != 0) scaleRow(sums_[row], p_.width, 1 / softmax.sum);
    narrowMatrix(sums_.from(row, 0), 1, p_.width, rows_.rowOf(outputs_[0], row));
    std::memcpy(rows_.rowOf(outputs_[1], row).data, &softmax.max, sizeof(float));
    std::memcpy(rows_.rowOf(outputs_[2], row).data, &softmax.sum, sizeof(float));
  }

  FloatRows scores() { return {scores_[0], kMostKeysOfBlock}; }
  KeyRange inSequence(KeyRange keys) const {
    return {rows_.block().begin + keys.begin, rows_.block().begin + keys.end};
  }

  const AttentionProblem& p_;
  std::span<const View> outputs_;
  int64_t blockKeys_ = p_.blockKeys();
  int64_t paddedWidth_ = evenPiece(p_.width, 1, kKeyUnit);
  FloatBuffer packed_;
  FloatBuffer buffer_;
  FloatRows sums_;
  FloatRows queries_;
  Panels packedKeys_{};
  Panels packedValues_{};
  bool packs_ = false;
  bool isPacked_ = false;
  ScoreRows rows_{p_};
  CacheReader reader_{p_, rows_};
  RunningSoftmax softmax_[kQueriesOfTask];
  alignas(kCacheLine) float scores_[kFewRows][kMostKeysOfBlock];
};

const char* runAttention(const AttentionProblem& p, std::span<const View> outputs) {
  int64_t taskRows = 0;
  const SequenceTasks tasks(p, [&](const AttendedSequence& sequence) {
    taskRows = std::max(taskRows, std::min(p.rowsOf(sequence), kQueriesOfTask));
    return sequence.queries == 0 ? 0 : divideUp(p.rowsOf(sequence), kQueriesOfTask);
  });
  forRanges(tasks.count(), p.workBytes(), [&](int64_t begin, int64_t end) {
    AttentionWorker worker(p, outputs, taskRows);
    for (; begin < end; ++begin) {
      const auto [sequence, group, part, parts] = tasks[begin];
      // Under a causal mask the last rows take longest, so they start first.
      worker.run(sequence, group, (parts - 1 - part) * kQueriesOfTask);
    }
  });
  return packsKeysFor(p, taskRows) ? "packed" : "few rows";
}

}  // namespace

const NodeTraits traits::kAttention{
    .run = [](const Job& job) { return runAttention(AttentionProblem::ofAttention(job), job.outputs); },
    .writesAnyView = true};
const NodeTraits traits::kSequenceAttention{
    .run = [](const Job& job) { return runAttention(AttentionProblem::ofSequences(job), job.outputs); },
    .writesAnyView = true};

}  // namespace foothill::backends::cpu
