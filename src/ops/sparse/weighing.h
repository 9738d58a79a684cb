#pragma once

#include <limits>

#include "math/attention.h"
#include "ops/sparse/sequences.h"

// Attention on the keys of selections. Queries are [R, G, g, D], and scores [r, G, g, K] in F32.
namespace foothill::ops {

inline constexpr double kUnseenScore = -std::numeric_limits<double>::infinity();
// Where each row's max and sum stand several times.
inline constexpr int64_t kCopiesOfStatistic = 8;

// A softmax along the last axis. A row that is all kUnseenScore has shares of 0.
struct Weighed {
  Value shares;
  Value max;
  Value sum;
};
// A sink is one more score.
Weighed weighed(Value scores, Value sinks = {});
// The shares that go with a given max and sum, and 0 where a key is not seen.
Value sharesAgain(Value scores, Value seen, Value max, Value sum);

// The scores are the sum of the products of each part: the plain one, and perhaps a rotary one.
struct Scoring {
  struct Part {
    Value queries;
    Value keys;
  };
  std::vector<Part> parts;
  double scale;

  static Scoring load(const Sequences& sequences, Input query, Input key, double scale);
  void addRotary(const Sequences& sequences, OptionalInput queryRope, OptionalInput keyRope);

  Value queries() const { return parts[0].queries; }
  Value keys() const { return parts[0].keys; }
  // Absent, or [G, g, 1].
  Value loadSinksOfHeads(OptionalInput sinks) const;
  // With the values that are read too, if any.
  ElementsOfKey elements(Value values = {}) const;
  Value scores(const KeySelection& s) const;
};

// Collects the results of the chunks, in their order.
class AttendedRows {
 public:
  void add(const KeySelection& s, const Weighed& weights, Value values);
  Attended all() const { return {concat(outs_, 0), concat(maxima_, 0), concat(sums_, 0)}; }

 private:
  std::vector<Value> outs_;
  std::vector<Value> maxima_;
  std::vector<Value> sums_;
};

struct SelectedAttention {
  const Sequences& sequences;
  Scoring scoring;
  Value values;
  Value blocks;
  int64_t blockSize;

  struct Gradients {
    std::vector<Scoring::Part> parts;
    Value values;
  };

  Attended forward(Value sinks = {}) const;
  // Without a max and a sum, `given` gets them from the scores.
  Gradients backward(const Attended& given, Value outGradient) const;
};

// [R, G, C], for the G heads of a cache.
Value loadBlocks(const Sequences& sequences, Input indices, Value keys);
// A tensor that is shaped as attention's result.
Value loadResult(const SelectedAttention& attention, Input x);

}  // namespace foothill::ops
