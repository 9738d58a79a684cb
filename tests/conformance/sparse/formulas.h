// Sparse attention and its indexer in F64. A test lists by hand the rows of the keys' tensor that each query reads, so
// the formulas know nothing of layouts, lengths or pages.
#pragma once

#include "tests/support/harness.h"
#include "tests/support/named.h"
#include "tests/support/slopes.h"

namespace foothill::test {

using KeyRows = std::vector<int64_t>;

inline constexpr Tolerance kSparseTolerance = within(2e-5, 2e-5);

struct Choosing {
  std::vector<KeyRows> chosen;  // for each query, and within it each group
  int64_t keyRows;
  int64_t heads = 4;
  int64_t groups = 2;
  int64_t depth = 3;
  int64_t width = 2;
  double scale = 0.5;
  Reals sinks = {};
  int64_t rows = std::ssize(chosen) / groups;
  Reals q = exactReals({rows, heads, depth}, 1);
  Reals k = exactReals({keyRows, groups, depth}, 2);
  Reals v = exactReals({keyRows, groups, width}, 3);
  Reals dy = exactReals({rows, heads, width}, 4);
  Reals weights = exactReals({rows, heads}, 5);

  // A line is one head of one query.
  [[nodiscard]] const KeyRows& keysOf(int64_t line) const { return chosen[line / (heads / groups)]; }
  [[nodiscard]] Reals products(int64_t line) const;
  [[nodiscard]] double max(int64_t line) const;
  [[nodiscard]] double sum(int64_t line) const;
  [[nodiscard]] Reals shares(int64_t line) const;
  [[nodiscard]] Reals out() const;
  // Each line's, `copies` times.
  [[nodiscard]] Reals maxima(int64_t copies = 1) const;
  [[nodiscard]] Reals sums(int64_t copies = 1) const;
  // Of out() . dy.
  Reals slopes(Reals& x);
  // The indexer's, for one member of `chosen`.
  [[nodiscard]] Reals indexScores(int64_t choice) const;

  // x with NaN in the rows that no query reads, or in those of the queries that read none.
  [[nodiscard]] Reals amidUnusedKeys(Reals x) const;
  [[nodiscard]] Reals amidIdleQueries(Reals x) const;
};

// As F32. `shape` lacks the last axis, of which `count` elements are kept from `first` on.
HostTensor columnsOf(const Reals& x, Shape shape, int64_t first, int64_t count);
inline HostTensor singles(const Shape& shape, const Reals& x) { return rounded(kF32, shape, x); }
// [outer, tokens, groups, inner] to [outer, groups, tokens, inner].
Reals groupsFirst(const Reals& x, int64_t tokens, int64_t groups, int64_t inner);
// Blank tensors of one dtype.
Named blanksOf(aclDataType dtype, const Shape& shape, std::initializer_list<const char*> names);

}  // namespace foothill::test
