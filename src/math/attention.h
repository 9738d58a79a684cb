#pragma once

#include <optional>
#include <vector>

#include "ir/graph.h"
#include "math/random.h"

// Attention and its gradients. nodes/attention.h has the shapes and the formulas, under SequenceAttention.
namespace foothill {

// Query i may see key j if j - i is at least `lowest`, and either j - i is at most `highest` or j is below `prefix`.
struct Band {
  static constexpr int64_t kOpen = int64_t{1} << 61;
  int64_t lowest = -kOpen;
  int64_t highest = kOpen;
  int64_t prefix = 0;

  bool operator==(const Band&) const = default;
};

struct Sequence {
  int64_t queries;
  int64_t keys;
  Band band = {};

  bool operator==(const Sequence&) const = default;
};

// The keys or the values. With a scale, they are (codes + offset) * scale.
struct Cache {
  Value codes;
  Value scale = {};
  Value offset = {};

  int64_t width() const { return elementCount(codes.shape().part(3, codes.rank())); }
};

// A `keep` of 1 drops nothing. Any other needs the bits or the seed.
struct WeightDropout {
  double keep = 1;
  Value bits = {};
  std::optional<Seed> seed = {};
};

// Any extent may be 0, but for the heads.
struct AttentionTerms {
  Value query;
  Cache key;
  Cache value;
  double scale = 1;
  std::vector<Sequence> sequences = {};
  Value bias = {};
  Value hidden = {};
  WeightDropout dropout = {};
  Value sinks = {};
  Value table = {};
  Value keyTail = {};

  // Whether the sequences lie one after another in x, which has the queries or the keys.
  bool arePackedIn(Value x) const { return x.extent(0) < std::ssize(sequences); }
  // How many keys one sequence could have.
  int64_t keyRoom() const { return key.codes.extent(2) * (table ? table.extent(1) : 1); }
  // Of all the sequences and heads, each of which has a bit for dropout.
  int64_t scoreCount() const;
};

// The same terms with the lengths that take the most workspace, on any backend.
AttentionTerms atLongest(AttentionTerms terms);

struct Attended {
  Value out;
  Value max;
  Value sum;
};
Attended attention(const AttentionTerms& terms, DType result);

// The gradient of the bias that is wanted, for each sequence and head. An extent of 0 means none.
struct BiasGradient {
  int64_t rows = 0;
  int64_t columns = 0;
  bool byDistance = false;
};

struct AttentionGradients {
  Value query;
  Value key;
  Value value;
  Value bias;
  Value sinks;  // absent without sinks
};
// For floating keys and values with no table, tail or scale. What `forward` lacks is computed again; it has both max
// and sum, or neither. The gradients of the bias and the sinks are F32, and the others are of the dtype `result`.
AttentionGradients attentionGradients(const AttentionTerms& terms, Attended forward, Value outGradient, DType result,
                                      const BiasGradient& ofBias);

}  // namespace foothill
