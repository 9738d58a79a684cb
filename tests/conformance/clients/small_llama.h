// A small transformer with random weights, and its plain evaluation in F64.
#pragma once

#include <cstdint>
#include <vector>

namespace foothill::test::llama {

inline constexpr int64_t kHeads = 4;
inline constexpr int64_t kKeyHeads = 2;
inline constexpr int64_t kHeadSize = 16;
inline constexpr int64_t kWidth = kHeads * kHeadSize;
inline constexpr int64_t kKeyWidth = kKeyHeads * kHeadSize;
inline constexpr int64_t kHidden = 96;
inline constexpr int64_t kVocabulary = 40;
inline constexpr int64_t kGroup = 32;
inline constexpr double kEpsilon = 1e-5;

using Vector = std::vector<double>;

// Codes of four bits, with a power of two for each group of a row, so that F16, INT8 and INT4 all hold it exactly.
struct Matrix {
  int64_t rows;
  int64_t columns;
  std::vector<int> codes;
  Vector scales;

  [[nodiscard]] double at(int64_t element) const { return codes[element] * scales[element / kGroup]; }
};

struct Layer {
  Vector attentionGain, feedGain;
  Matrix query, key, value, merge, gate, up, down;
};

struct Model {
  Model();
  // Of the token that follows each of `tokens`, one after another.
  [[nodiscard]] Vector logits(const std::vector<int>& tokens) const;

  Matrix embedding;
  std::vector<Layer> layers;
  Vector finalGain;
};

// How far the rotation turns pair number `pair` of a head for each position.
double turnOf(int64_t pair);

}  // namespace foothill::test::llama
