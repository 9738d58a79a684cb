// The gradients of attention. The weights are computed again, for a chunk of rows and a block of keys at a time. A task
// takes one group of one sequence. If those are too few for the threads, the queries' gradients and the keys' go to
// separate tasks, which add the same terms in the same order.
#include <algorithm>
#include <utility>

#include "backends/cpu/loop/threads.h"
#include "backends/cpu/nodes/attention/score_rows.h"
#include "backends/cpu/nodes/matmul/float_buffer.h"

namespace foothill::backends::cpu {
namespace {

using GradientNode = node::SequenceAttentionGrad;
enum GradientOutput { kOfQueries, kOfKeys, kOfValues, kOfBias };

int64_t gradientBlockKeys(const AttentionProblem& p) {
  return std::min({p.blockKeys(), kKeysOfGradientBlock, evenPiece(p.key.codes.shape[2], 1, kKeyUnit)});
}

struct GradientTask {
  const AttendedSequence& sequence;
  int64_t group;
  KeyRange rows;
  KeyRange keys;  // from a multiple of the block
  bool ofQueries;
  bool ofKeys;
};

class GradientWorker {
 public:
  // No task wants the gradients of more than `taskKeys` keys.
  GradientWorker(const AttentionProblem& p, const Job& job, int64_t taskKeys)
      : p_(p), job_(job), keySums_(evenPiece(taskKeys, 1, blockKeys_) * both_) {}

  void run(const GradientTask& task) {
    task_ = &task;
    if (task.ofKeys) std::fill_n(keySums_.data(), evenPiece(task.keys.count(), 1, blockKeys_) * both_, 0.0F);
    for (int64_t firstRow = task.rows.begin; firstRow < task.rows.end; firstRow += kChunk) {
      const int64_t rows = std::min(kChunk, task.rows.end - firstRow);
      rows_.moveTo(task.sequence, task.group, firstRow, rows);
      runChunk(rows);
    }
    for (int64_t first = task.keys.begin; task.ofKeys && first < task.keys.end; first += blockKeys_) {
      const int64_t count = std::min(blockKeys_, task.keys.end - first);
      scaleRow(sumsOfBlock(first).data, p_.depth * blockKeys_, p_.scale);
      storeKeys(sumsOfBlock(first), first, count, job_.outputs[kOfKeys]);
      storeKeys(sumsOfBlock(first).from(p_.depth, 0), first, count, job_.outputs[kOfValues]);
    }
  }

 private:
  static constexpr int64_t kChunk = kQueriesOfTask;

  void runChunk(int64_t rows) {
    KeyRange reach = rows_.reach(0, rows);
    reach = {std::max(reach.begin, task_->keys.begin), std::min(reach.end, task_->keys.end)};
    if (task_->ofQueries) std::fill_n(querySums_.data, rows * querySums_.stride, 0.0F);
    if (!reach.empty()) load(rows);
    for (int64_t first = reach.begin / blockKeys_ * blockKeys_; !reach.empty() && first < reach.end;
         first += blockKeys_) {
      rows_.moveTo({first, std::min(first + blockKeys_, reach.end)});
      runBlock(rows);
    }
    for (int64_t row = 0; task_->ofQueries && row < rows; ++row) {
      scaleRow(querySums_[row], p_.depth, p_.scale);
      narrowMatrix(querySums_.from(row, 0), 1, p_.depth, rows_.rowOf(job_.outputs[kOfQueries], row));
    }
  }

  void load(int64_t rows) {
    for (int64_t row = 0; row < rows; ++row) {
      const auto input = [&](GradientNode::Input name) { return rows_.rowOf(job_.inputs[name], row); };
      widenMatrix(input(GradientNode::q), 1, p_.depth, left_.from(row, 0));
      widenMatrix(input(GradientNode::dy), 1, p_.width, left_.from(row, p_.depth));
      totals_[row] = {floatAt(input(GradientNode::max)), floatAt(input(GradientNode::sum)),
                      floatAt(input(GradientNode::dot))};
    }
    if (task_->ofKeys) widenMatrix(left_.matrix().transposed(), both_, rows, leftTransposed_);
  }

  void runBlock(int64_t rows) {
    isPacked_ = false;
    // The rows that see anything of each unit of keys.
    KeyRange seeing[kKeysOfGradientBlock / kKeyUnit];
    std::ranges::fill(seeing, KeyRange{0, 0});
    for (int64_t row = 0; row < rows; row += kTileRows) {
      const int64_t end = std::min(row + kTileRows, rows);
      const KeyRange keys = runStrip(row, end - row);
      for (int64_t first = keys.begin; task_->ofKeys && first < keys.end; first += kKeyUnit) {
        KeyRange& range = seeing[first / kKeyUnit];
        if (range.empty()) range = {row, row};
        keepStrip(weights_[0] + first, weightPanels_, {range.end, row}, end - row, first);
        keepStrip(ofScores_[0] + first, scorePanels_, {range.end, row}, end - row, first);
        range.end = end;
      }
    }
    const FloatRows sums = task_->ofKeys ? sumsOfBlock(rows_.block().begin) : FloatRows{};
    for (int64_t first = 0; first < rows_.block().count(); first += kKeyUnit) {
      const KeyRange range = seeing[first / kKeyUnit];
      if (range.empty()) continue;
      const int64_t columns = evenPiece(std::min(kKeyUnit, rows_.block().count() - first), 1, panelWidth_);
      multiplyTiles({leftTransposed_.from(0, range.begin), scorePanels_.from(range.begin, first), sums.from(0, first),
                     p_.depth, columns, range.count(), true});
      multiplyTiles({leftTransposed_.from(p_.depth, range.begin), weightPanels_.from(range.begin, first),
                     sums.from(p_.depth, first), p_.width, columns, range.count(), true});
    }
  }

  // Packs a unit of keys of the strip that follows the rows `skipped`, which become zeros.
  void keepStrip(float* strip, const Panels& to, KeyRange skipped, int64_t rows, int64_t firstKey) const {
    for (int64_t column = 0; column < kKeyUnit; column += panelWidth_) {
      const FloatRows panel = to.at(firstKey + column);
      std::fill(panel[skipped.begin], panel[skipped.end], 0.0F);
      widenMatrix(FloatRows{strip + column, kKeysOfGradientBlock}.matrix(), rows, panelWidth_,
                  panel.from(skipped.end, 0));
    }
  }

  // Returns the keys whose weights and scores' gradients it has written, with zeros after them to a whole unit.
  KeyRange runStrip(int64_t row, int64_t rows) {
    const float* masks[kFewRows];
    KeyRange keys = rows_.findMasks(row, rows, masks);
    if (keys.empty()) return {0, 0};
    keys.begin -= keys.begin % kKeyUnit;
    if (!std::exchange(isPacked_, true)) packBlock();
    const FloatRows weights{weights_[0] + keys.begin, kKeysOfGradientBlock};
    const FloatRows ofScores{ofScores_[0] + keys.begin, kKeysOfGradientBlock};
    const int64_t columns = evenPiece(keys.count(), 1, panelWidth_);
    multiplyTiles({left_.from(row, 0), keyColumns_.from(0, keys.begin), weights, rows, columns, p_.depth, false});
    multiplyTiles(
        {left_.from(row, p_.depth), valueColumns_.from(0, keys.begin), ofScores, rows, columns, p_.width, false});
    for (int64_t i = 0; i < rows; ++i) {
      differentiateScores({weights[i], ofScores[i], masks[i] != nullptr ? masks[i] + keys.begin : nullptr,
                           p_.drops ? rows_.findDropout(row + i, keys) : nullptr, keys.count(),
                           evenPiece(keys.count(), 1, kKeyUnit), p_.scale},
                          totals_[row + i]);
      if (!isEmpty(job_.outputs[kOfBias].shape)) addToBias(row + i, keys, ofScores[i]);
    }
    if (task_->ofQueries) {
      multiplyTiles({ofScores, keyRows_.from(keys.begin, 0), querySums_.from(row, 0), rows,
                     evenPiece(p_.depth, 1, panelWidth_), keys.count(), true});
    }
    return keys;
  }

  void packBlock() {
    const int64_t count = rows_.block().count();
    const Matrix keys = keyAt(p_.key.codes, rows_.block().begin);
    packPanels({keys.transposed()}, {0, 0, p_.depth, count}, keyColumns_);
    packPanels({keyAt(p_.value.codes, rows_.block().begin).transposed()}, {0, 0, p_.width, count}, valueColumns_);
    if (task_->ofQueries) packPanels({keys}, {0, 0, count, p_.depth}, keyRows_);
  }

  void addToBias(int64_t row, KeyRange keys, const float* ofScores) {
    const View& ofBias = job_.outputs[kOfBias];
    int64_t first = rows_.block().begin + keys.begin;
    if (job_.attributes[GradientNode::byDistance] != 0) first += ofBias.shape[3] - 1 - rows_.queryOf(row);
    const int64_t count = std::min(keys.count(), ofBias.shape[3] - first);
    if (count <= 0) return;
    const Matrix place = rows_.scoresOf(ofBias, row).from(0, first);
    float sums[kKeysOfGradientBlock];
    widenMatrix(place, 1, count, {sums, 0});
    for (int64_t key = 0; key < count; ++key) sums[key] += ofScores[key];
    narrowMatrix({sums, 0}, 1, count, place);
  }

  void storeKeys(FloatRows transposed, int64_t first, int64_t count, const View& output) {
    const FloatRows upright{keyColumns_.data, output.shape[3]};
    widenMatrix(transposed.matrix().transposed(), count, upright.stride, upright);
    narrowMatrix(upright, count, upright.stride, keyAt(output, first));
  }

  Matrix keyAt(const View& view, int64_t key) const {
    return headOf(view, task_->sequence.item, task_->group).from(task_->sequence.firstKey + key, 0);
  }
  // A row for each element of a key and then of a value, and a column for each key.
  FloatRows sumsOfBlock(int64_t first) const {
    return {keySums_.data() + (first - task_->keys.begin) * both_, blockKeys_};
  }

  const AttentionProblem& p_;
  const Job& job_;
  const GradientTask* task_ = nullptr;
  int64_t blockKeys_ = gradientBlockKeys(p_);
  int64_t panelWidth_ = tileColumns();
  int64_t both_ = p_.depth + p_.width;
  int64_t paddedDepth_ = evenPiece(p_.depth, 1, kKeyUnit);
  FloatBuffer keySums_;

  FloatBuffer ofBlock_{blockKeys_ * (both_ + paddedDepth_ + 2 * kChunk)};
  Panels keyColumns_{ofBlock_.data(), p_.depth, panelWidth_};
  Panels valueColumns_{keyColumns_.data + blockKeys_ * p_.depth, p_.width, panelWidth_};
  Panels keyRows_{keyColumns_.data + blockKeys_ * both_, blockKeys_, panelWidth_};
  Panels weightPanels_{keyRows_.data + blockKeys_ * paddedDepth_, kChunk, panelWidth_};
  Panels scorePanels_{weightPanels_.data + blockKeys_ * kChunk, kChunk, panelWidth_};
  bool isPacked_ = false;

  FloatBuffer ofChunk_{kChunk * (paddedDepth_ + 2 * both_)};
  FloatRows querySums_{ofChunk_.data(), paddedDepth_};
  FloatRows left_{querySums_[kChunk], both_};  // each query, and then its result's gradient
  FloatRows leftTransposed_{left_[kChunk], kChunk};
  RowTotals totals_[kChunk];

  ScoreRows rows_{p_};
  alignas(kCacheLine) float weights_[kTileRows][kKeysOfGradientBlock];
  alignas(kCacheLine) float ofScores_[kTileRows][kKeysOfGradientBlock];
};

void clearBiasGradient(const View& ofBias) {
  std::vector<float> zeros(static_cast<size_t>(ofBias.shape[3]));
  for (int64_t head = 0; head < ofBias.shape[0] * ofBias.shape[1]; ++head) {
    narrowMatrix({zeros.data(), 0}, ofBias.shape[2], ofBias.shape[3],
                 headOf(ofBias, head / ofBias.shape[1], head % ofBias.shape[1]));
  }
}

const char* runAttentionGradient(const Job& job) {
  const AttentionProblem p = AttentionProblem::ofGradient(job);
  const bool ofBias = !isEmpty(job.outputs[kOfBias].shape);
  if (ofBias) clearBiasGradient(job.outputs[kOfBias]);
  const int64_t work = saturatedProduct(p.workBytes(), 3);
  const auto isReal = [](const AttendedSequence& sequence) { return !sequence.isPadding; };
  // Separate tasks take seven products in place of five.
  const bool separates = !ofBias && 7 * p.groups * std::ranges::count_if(p.sequences, isReal) < 5 * threadsFor(work);
  const int64_t partKeys = kBlocksOfGradientTask * gradientBlockKeys(p);
  const auto partsOf = [](int64_t count, int64_t part) { return (count + part - 1) / part; };

  int64_t taskKeys = 1;
  const SequenceTasks tasks(p, [&](const AttendedSequence& s) {
    taskKeys = std::max(taskKeys, separates ? partKeys : s.keys);
    return separates ? partsOf(s.keys, partKeys) + partsOf(p.rowsOf(s), kQueriesOfTask) : 1;
  });
  forRanges(tasks.count(), work, [&](int64_t begin, int64_t end) {
    GradientWorker worker(p, job, taskKeys);
    for (; begin < end; ++begin) {
      const auto [s, group, part, parts] = tasks[begin];
      GradientTask task{s, group, {0, p.rowsOf(s)}, {0, s.keys}, true, s.keys > 0};
      if (separates && part < partsOf(s.keys, partKeys)) {
        task.keys = {part * partKeys, std::min(s.keys, (part + 1) * partKeys)};
        task.ofQueries = false;
      } else if (separates) {
        task.rows = {(parts - 1 - part) * kQueriesOfTask, std::min(p.rowsOf(s), (parts - part) * kQueriesOfTask)};
        task.ofKeys = false;
      }
      worker.run(task);
    }
  });
  return separates ? "queries and keys apart" : "by groups";
}

}  // namespace

const NodeTraits traits::kSequenceAttentionGrad{.run = runAttentionGradient, .writesAnyView = true};

}  // namespace foothill::backends::cpu
