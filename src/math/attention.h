#pragma once

#include "ir/graph.h"

// Attention and its rotations, on F16, BF16 and F32. nodes/attention.h has the shapes and the formulas.
namespace foothill {

// The r of the node Rope.
Value quarterTurn(Value x, int64_t span);
Value rope(Value x, Value cos, Value sin, int64_t span);

// Query i may see key j if j - i is from `lowest` to `highest`.
struct Band {
  static constexpr int64_t kOpen = int64_t{1} << 61;
  int64_t lowest = -kOpen;
  int64_t highest = kOpen;
};

// What the scores follow from. bias and hidden may be absent, and broadcast to [B, H, S, T].
struct Scoring {
  Value query;
  Value key;
  double scale = 1;
  Value bias;
  Value hidden;
  Band band;

  Shape shape() const { return {query.extent(0), query.extent(1), query.extent(2), key.extent(2)}; }
};

// Weights count as 0 where `kept`, a BOOL [B, H, S, T], is false, and are multiplied by `factor` elsewhere.
struct WeightDropout {
  Value kept;  // absent for none
  double factor = 1;
};

struct Attended {
  Value out;
  Value max;
  Value sum;
};
// Any extent may be 0, but for the heads. With dropout, it takes memory for all the scores.
Attended attention(const Scoring& scoring, Value value, const WeightDropout& dropout = {});

// All in F32.
struct AttentionGradients {
  Value query;
  Value key;
  Value value;
  Value bias;  // [B, H, S, T]
};
// Whatever `forward` lacks is computed again; it has both max and sum, or neither. Only the gradient of the bias takes
// memory for all the scores.
AttentionGradients attentionGradients(const Scoring& scoring, Value value, const WeightDropout& dropout,
                                      const Attended& forward, Value outGradient);

}  // namespace foothill
