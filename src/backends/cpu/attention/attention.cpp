// The heads that share their keys are stacked, so that row r is query r / sharing of head r % sharing. A task takes
// some of those rows through the keys, a block at a time, with a running softmax. Only a few rows of scores ever exist.
#include <algorithm>
#include <utility>

#include "backends/cpu/matmul/float_buffer.h"
#include "backends/cpu/matmul/product.h"
#include "backends/cpu/threads.h"
#include "backends/cpu/traits.h"
#include "backends/cpu/tuning.h"
#include "kernels/cpu/attention/rows.h"
#include "kernels/cpu/matmul/few_rows.h"

namespace foothill::backends::cpu {
namespace {

constexpr int64_t kKeyUnit = kMaxWidenedColumns;

struct AttentionProblem {
  explicit AttentionProblem(const Job& job)
      : query(job.inputs[node::Attention::q]),
        key(job.inputs[node::Attention::k]),
        value(job.inputs[node::Attention::v]),
        outputs(job.outputs) {
    lowest = job.attributes[node::Attention::lowest];
    highest = job.attributes[node::Attention::highest];
    bias = job.optional(node::Attention::bias);
    hidden = job.optional(node::Attention::hidden);
    widenMatrix(matrixOf(job.inputs[node::Attention::scale]), 1, 1, {&scale, 0});
  }

  const View& query;
  const View& key;
  const View& value;
  std::span<const View> outputs;
  const View* bias = nullptr;
  const View* hidden = nullptr;
  float scale = 1;
  int64_t lowest;
  int64_t highest;

  int64_t groups = key.shape[1];
  int64_t sharing = query.shape[1] / groups;
  int64_t rows = query.shape[2] * sharing;
  int64_t keys = key.shape[2];
  int64_t depth = key.shape[3];
  int64_t width = value.shape[3];
  int64_t paddedWidth = evenPiece(width, 1, kKeyUnit);
  // With few rows, the keys and values are read where they lie.
  bool packs = rows > kFewRows || depth > kMaxFewRowsDepth || width > kMaxFewRowsColumns;
  int64_t taskRows = std::min(rows, kQueriesOfTask);
  int64_t stripRows = packs ? kTileRows : rows;
  int64_t blockKeys = std::clamp(kKeyBlockElements / (depth + width) / kKeyUnit * kKeyUnit, kKeyUnit, kMostKeysOfBlock);
};

class AttentionWorker {
 public:
  explicit AttentionWorker(const AttentionProblem& p)
      : p_(p),
        packed_(p.packs ? p.blockKeys * (p.depth + p.paddedWidth) : 0),
        rows_(p.taskRows * (p.paddedWidth + p.depth)),
        sums_{rows_.data(), p.paddedWidth},
        queries_{sums_[p.taskRows], p.depth} {}

  void run(int64_t batch, int64_t group, int64_t firstRow) {
    batch_ = batch;
    group_ = group;
    firstRow_ = firstRow;
    const int64_t rows = std::min(p_.taskRows, p_.rows - firstRow);
    for (int64_t row = 0; row < rows; ++row) widenMatrix(rowOf(p_.query, row), 1, p_.depth, queries_.from(row, 0));
    std::fill_n(sums_.data, rows * sums_.stride, 0.0F);
    std::fill_n(softmax_, rows, RunningSoftmax());

    const KeyRange reach = inBand(0, rows, {0, p_.keys});
    for (int64_t first = reach.begin / p_.blockKeys * p_.blockKeys; first < reach.end; first += p_.blockKeys) {
      block_ = {first, std::min(first + p_.blockKeys, reach.end)};
      isPacked_ = false;
      for (int64_t row = 0; row < rows; row += p_.stripRows) attend(row, std::min(p_.stripRows, rows - row));
    }
    for (int64_t row = 0; row < rows; ++row) finish(row);
  }

 private:
  static Matrix matrixAt(const View& view, int64_t batch, int64_t head) {
    const DType dtype = view.size() == 1 ? DType::kI8 : view.dtype;
    return {view.data + (batch * view.strides[0] + head * view.strides[1]) * view.size(), dtype, view.strides[2],
            view.strides[3]};
  }
  int64_t queryOf(int64_t row) const { return (firstRow_ + row) / p_.sharing; }
  Matrix rowOf(const View& view, int64_t row) const {
    return matrixAt(view, batch_, group_ * p_.sharing + (firstRow_ + row) % p_.sharing).from(queryOf(row), 0);
  }
  // The part of `keys` that the band lets some of these rows see.
  KeyRange inBand(int64_t row, int64_t rows, KeyRange keys) const {
    return {std::max(keys.begin, queryOf(row) + p_.lowest),
            std::min(keys.end, queryOf(row + rows - 1) + p_.highest + 1)};
  }
  // The same within the block, counted from its first key.
  KeyRange inBlock(int64_t row, int64_t rows) const {
    const KeyRange keys = inBand(row, rows, block_);
    return keys.empty() ? KeyRange{0, 0} : KeyRange{keys.begin - block_.begin, keys.end - block_.begin};
  }

  // Writes what the band and both masks add to the scores of a row, for the whole block. Returns the keys that it sees.
  KeyRange writeMask(int64_t row, float* mask) {
    const KeyRange seen = inBlock(row, 1);
    const int64_t count = seen.end - seen.begin;
    const int64_t first = block_.begin + seen.begin;
    std::fill(mask, mask + seen.begin, kHiddenScore);
    std::fill(mask + seen.end, mask + p_.blockKeys, kHiddenScore);
    if (seen.empty()) return seen;
    if (p_.bias != nullptr) {
      widenMatrix(rowOf(*p_.bias, row).from(0, first), 1, count, {mask + seen.begin, 0});
    } else {
      std::fill_n(mask + seen.begin, count, 0.0F);
    }
    if (p_.hidden != nullptr) {
      widenMatrix(rowOf(*p_.hidden, row).from(0, first), 1, count, {scores_[0], 0});
      hideWhere(scores_[0], count, mask + seen.begin);
    }
    return visibleKeys(mask, seen);
  }

  // Sets each row's mask, or null if it needs none. Returns the keys of the block that any of them sees.
  KeyRange findMasks(int64_t row, int64_t rows, const float** masks) {
    const KeyRange reach = inBlock(row, rows);
    const bool bandCuts =
        inBlock(row, 1).end < reach.end || inBlock(row + rows - 1, 1).begin > 0 || inBlock(row + rows - 1, 1).empty();
    std::fill_n(masks, rows, nullptr);
    if (reach.empty() || (p_.bias == nullptr && p_.hidden == nullptr && !bandCuts)) return reach;
    const auto sameForHeads = [](const View* view) { return view == nullptr || view->strides[1] == 0; };
    const bool shared = sameForHeads(p_.bias) && sameForHeads(p_.hidden);
    KeyRange seen{p_.blockKeys, 0};
    for (int64_t i = 0; i < rows; ++i) {
      const bool repeats = shared && i > 0 && queryOf(row + i) == queryOf(row + i - 1);
      masks[i] = repeats ? masks[i - 1] : masks_[i];
      if (repeats) continue;
      if (const KeyRange own = writeMask(row + i, masks_[i]); !own.empty()) {
        seen = {std::min(seen.begin, own.begin), std::max(seen.end, own.end)};
      }
    }
    return seen;
  }

  void attend(int64_t row, int64_t rows) {
    const float* masks[kFewRows];
    const KeyRange seen = findMasks(row, rows, masks);
    if (seen.empty()) return;
    const int64_t first = seen.begin / kKeyUnit * kKeyUnit;
    const int64_t count = seen.end - first;
    const FloatRows scores{scores_[0], kMostKeysOfBlock};
    const Weights keys{matrixAt(p_.key, batch_, group_).transposed()};
    const Weights values{matrixAt(p_.value, batch_, group_)};
    const Panels packedKeys{packed_.data(), p_.depth, tileColumns()};
    const Panels packedValues{packed_.data() + (p_.packs ? p_.blockKeys * p_.depth : 0), p_.blockKeys,
                              packedKeys.width};

    if (p_.packs) {
      if (!std::exchange(isPacked_, true)) {
        packPanels(keys, {0, block_.begin, p_.depth, block_.end - block_.begin}, packedKeys);
        packPanels(values, {block_.begin, 0, block_.end - block_.begin, p_.width}, packedValues);
      }
      const int64_t wholeTiles = evenPiece(count, 1, packedKeys.width);
      multiplyTiles({queries_.from(row, 0), packedKeys.from(0, first), scores, rows, wholeTiles, p_.depth, false});
    } else {
      for (int64_t i = 0; i < rows; ++i) std::fill_n(scores[i], evenPiece(count, 1, kKeyUnit), 0.0F);
      addFewRows({queries_, rows, keys, {0, block_.begin + first, p_.depth, count}, scores});
    }
    for (int64_t i = 0; i < rows; ++i) {
      const float* mask = masks[i] != nullptr ? masks[i] + first : nullptr;
      const float factor = weighScores(scores[i], mask, count, p_.scale, softmax_[row + i]);
      if (factor != 1) scaleRow(sums_[row + i], p_.width, factor);
    }
    if (p_.packs) {
      const int64_t wholeTiles = evenPiece(p_.width, 1, packedValues.width);
      multiplyTiles({scores, packedValues.from(first, 0), sums_.from(row, 0), rows, wholeTiles, count, true});
    } else {
      addFewRows({scores, rows, values, {block_.begin + first, 0, count, p_.width}, sums_});
    }
  }

  void finish(int64_t row) {
    RunningSoftmax& softmax = softmax_[row];
    if (softmax.sum != 0) scaleRow(sums_[row], p_.width, 1 / softmax.sum);
    narrowMatrix(sums_.from(row, 0), 1, p_.width, rowOf(p_.outputs[0], row));
    narrowMatrix({&softmax.max, 0}, 1, 1, rowOf(p_.outputs[1], row));
    narrowMatrix({&softmax.sum, 0}, 1, 1, rowOf(p_.outputs[2], row));
  }

  const AttentionProblem& p_;
  FloatBuffer packed_;
  FloatBuffer rows_;
  FloatRows sums_;
  FloatRows queries_;
  int64_t batch_ = 0;
  int64_t group_ = 0;
  int64_t firstRow_ = 0;
  KeyRange block_{0, 0};
  bool isPacked_ = false;
  RunningSoftmax softmax_[kQueriesOfTask];
  alignas(kCacheLine) float scores_[kFewRows][kMostKeysOfBlock];
  alignas(kCacheLine) float masks_[kFewRows][kMostKeysOfBlock];
};

const char* runAttention(const Job& job) {
  const AttentionProblem p(job);
  const int64_t tasksOfGroup = divideUp(p.rows, p.taskRows);
  const int64_t items = p.query.shape[0] * p.groups;
  // Reading a key takes as long as using it for several rows.
  const ProductSize work{items, p.rows + kFewRows, p.keys, p.depth + p.width};
  forRanges(items * tasksOfGroup, work.multiplyAdds() / kMultiplyAddsPerByte, [&](int64_t begin, int64_t end) {
    AttentionWorker worker(p);
    for (int64_t task = begin; task < end; ++task) {
      const int64_t item = task / tasksOfGroup;
      // Under a causal mask the last rows take longest, so they start first.
      worker.run(item / p.groups, item % p.groups, (tasksOfGroup - 1 - task % tasksOfGroup) * p.taskRows);
    }
  });
  return p.packs ? "packed" : "few rows";
}

}  // namespace

const NodeTraits traits::kAttention{.run = runAttention, .writesAnyView = true};

}  // namespace foothill::backends::cpu
