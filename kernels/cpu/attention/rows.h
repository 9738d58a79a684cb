#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>

// Attention's work on one row of floats at a time.
namespace foothill::kernels::cpu {

inline constexpr float kHiddenScore = -std::numeric_limits<float>::infinity();

// A softmax that has seen only some of its scores.
struct RunningSoftmax {
  float max = kHiddenScore;
  float sum = 0;
};

// Turns `count` products into weights: exp(product * scale + bias - max), or 0 where bias is -inf. `bias` may be null.
// Returns the factor by which earlier weights shrink under the new maximum. Both rows have room for whole vectors.
float weighScores(float* products, const float* bias, int64_t count, float scale, RunningSoftmax& softmax);

// What the forward pass found for one query.
struct RowTotals {
  float max;
  float sum;
  float dot;  // of the result and its gradient
};

struct ScoreGradients {
  float* weights;        // the products of query and keys, which become the weights after dropout
  float* ofScores;       // the gradients of those weights, which become those of the scores
  const float* bias;     // may be null
  const float* dropout;  // a factor for each weight, or null
  int64_t count;
  int64_t room;  // whole vectors, which get zeros after `count`
  float scale;
};
void differentiateScores(const ScoreGradients& row, const RowTotals& totals);

void scaleRow(float* row, int64_t count, float factor);
void multiplyRow(float* row, int64_t count, const float* factors);

// Writes `factor` for each bit that is 1 and else 0, in whole vectors. The bits are counted from the lowest of each
// byte, and four bytes are read at a time.
void keepByBits(const std::byte* bits, int64_t firstBit, int64_t count, float factor, float* out);

// Sets bias to -inf where `hidden` is not 0.
void hideWhere(const float* hidden, int64_t count, float* bias);

struct KeyRange {
  int64_t begin;
  int64_t end;

  bool empty() const { return begin >= end; }
  int64_t count() const { return end - begin; }
};
// `range`, less the -inf at either end of `bias`.
KeyRange visibleKeys(const float* bias, KeyRange range);

// A row of the node Rope. `out` may be x.
void rotateRow(const float* x, const float* cos, const float* sin, int64_t count, int64_t span, float* out);

}  // namespace foothill::kernels::cpu
