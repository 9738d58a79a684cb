#pragma once

#include "backends/cpu/loop/tuning.h"
#include "backends/cpu/nodes/attention/problem.h"

namespace foothill::backends::cpu {

// Which scores count, for some rows of one sequence and group, and one block of its keys. Rows are counted from the
// first of these, and keys from the block's first unless they are the block itself.
class ScoreRows {
 public:
  explicit ScoreRows(const AttentionProblem& p) : p_(p), blockKeys_(p.blockKeys()) {}

  // At most kQueriesOfTask rows.
  void moveTo(const AttendedSequence& sequence, int64_t group, int64_t firstRow, int64_t rows);
  void moveTo(KeyRange block) { block_ = block; }

  const AttendedSequence& sequence() const { return *sequence_; }
  int64_t group() const { return group_; }
  KeyRange block() const { return block_; }
  int64_t queryOf(int64_t row) const { return places_[row].query; }
  int64_t headOfRow(int64_t row) const { return places_[row].head; }
  // In a view with the queries' rows, and in one with each sequence's scores.
  Matrix rowOf(const View& view, int64_t row) const { return scoresOf(view, row).from(sequence_->firstQuery, 0); }
  Matrix scoresOf(const View& view, int64_t row) const {
    return headOf(view, sequence_->item, headOfRow(row)).from(queryOf(row), 0);
  }
  // The keys of the whole sequence that the band lets some of these rows see.
  KeyRange reach(int64_t row, int64_t rows) const { return sequence_->reach(queryOf(row), queryOf(row + rows - 1)); }

  // For at most kFewRows rows. Sets what the band and both masks add to each one's scores, or null if nothing. Returns
  // the keys that any of them sees.
  KeyRange findMasks(int64_t row, int64_t rows, const float** masks);
  // What dropout multiplies the weights of these keys by. It lasts until the next call.
  const float* findDropout(int64_t row, KeyRange keys);

 private:
  KeyRange inBlock(int64_t row, int64_t rows) const;
  KeyRange writeMask(int64_t row, float* mask);

  const AttentionProblem& p_;
  int64_t blockKeys_;
  const AttendedSequence* sequence_ = nullptr;
  int64_t group_ = 0;
  struct {
    int64_t query;
    int64_t head;
  } places_[kQueriesOfTask];
  KeyRange block_{0, 0};
  alignas(kCacheLine) float masks_[kFewRows][kMostKeysOfBlock];
  alignas(kCacheLine) float flags_[kMostKeysOfBlock];
};

}  // namespace foothill::backends::cpu
