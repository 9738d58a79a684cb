#pragma once

#include "backends/cpu/nodes/attention/score_rows.h"
#include "backends/cpu/nodes/matmul/float_buffer.h"

namespace foothill::backends::cpu {

// Finds some keys or values of the sequence and group that `rows` is at, at most a block of them. What a product cannot
// read where it lies is first copied to a buffer, which lasts until the next call.
class CacheReader {
 public:
  CacheReader(const AttentionProblem& p, const ScoreRows& rows);

  // A matrix with a row for each key.
  Matrix whole(const CachedRows& cache, KeyRange keys);

  // The same in runs, each of which is a page at most: visit(matrix, keys before it, its keys).
  template <class Visit>
  void inRuns(const CachedRows& cache, KeyRange keys, const Visit& visit) {
    if (!cache.isPlain()) return visit(whole(cache, keys), 0, keys.count());
    forRunsOf(cache.codes, keys, visit);
  }

 private:
  template <class Visit>
  void forRunsOf(const View& view, KeyRange keys, const Visit& visit) const {
    for (int64_t first = keys.begin, end = 0; first < keys.end; first = end) {
      end = std::min(keys.end, endOfRun(first));
      visit(keyAt(view, first), first - keys.begin, end - first);
    }
  }
  int64_t endOfRun(int64_t key) const;
  Matrix keyAt(const View& view, int64_t key) const;
  void widen(const CachedRows& cache, KeyRange keys, FloatRows to) const;

  const AttentionProblem& p_;
  const ScoreRows& rows_;
  FloatBuffer buffer_;
};

}  // namespace foothill::backends::cpu
