#pragma once

#include <vector>

#include "math/attention.h"
#include "ops/common/heads.h"
#include "ops/common/lengths.h"

// Which keys each query sees: the sequences' lengths, sparseMode and the masks.
namespace foothill::ops {

inline constexpr DTypeSet kMaskTypes{DType::kBool, DType::kI8, DType::kU8};

enum SparseMode {
  kMaskAndBand,
  kMaskAlone,
  kCausalFromFirst,
  kCausalFromLast,
  kBandFromLast,
  kPrefixWithMask,
  kPrefixCompressed,
  kBandInLastSequence,
  kBandInFirstSequence,
  kTreeMask,
};

std::vector<Sequence> sequencesOf(const std::vector<int64_t>& queries, const std::vector<int64_t>& keys);

// For a mode up to kBandFromLast.
Band bandOf(const Sequence& sequence, int64_t mode, int64_t preTokens, int64_t nextTokens);

// [N, H, S, T], for the most queries and the most keys that any sequence has.
Shape scoresShapeOf(const AttentionTerms& terms);
// A bias or a mask as rank 4. It must broadcast to the scores, but may have more rows and columns.
Value coveringScores(Value x, Input operand, Dims scores);

// Whether the mode's mask is a fixed pattern, which only stands for its band.
constexpr bool hasCompressedMask(int64_t mode) {
  return mode >= kCausalFromFirst && mode != kPrefixWithMask && mode != kTreeMask;
}
bool hasCompressedShape(Input mask, int64_t mode);
// Refuses another shape. Checking mode also reads it, and reports any other pattern.
void requireCompressedMask(Graph& g, Input mask, int64_t mode);

}  // namespace foothill::ops
