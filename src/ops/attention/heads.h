#pragma once

#include <initializer_list>
#include <string_view>

#include "math/attention.h"
#include "ops/common/definition.h"

// What the attention operators share.
namespace foothill::ops {

// The order of a tensor's axes: B for the batch, N for the heads, S for the sequence, D within a head, and H for N and
// D together.
class HeadLayout {
 public:
  explicit HeadLayout(std::string_view name);

  // The N of a tensor whose heads are `size` long, or 1 if it has none.
  int64_t headsOf(Input x, int64_t size) const;
  // As [B, N, S, D]. `heads` is positive, and must be its N.
  Value load(Graph& g, Input x, int64_t heads) const;
  // Stores a [B, N, S, D] to an output of just that shape.
  void store(Value x, Output out) const;

 private:
  bool joinsHeads() const { return name_.size() == 3; }
  // Only moves strides.
  Value asHeads(Value x, Input operand, int64_t heads) const;

  std::string_view name_;
};

// Refuses keys and values that do not go with the queries. All are [B, N, S, D].
void requireAttendable(Value query, Value key, Value value);

// Sets the band and the mask of `scoring` as sparseMode says. `mask` is null or [..., S, T], and may be larger.
void applySparseMode(Scoring& scoring, Value mask, int64_t sparseMode, int64_t preTokens, int64_t nextTokens);

// The part of a bias or mask that covers the scores, which may be its upper left corner.
Value coveringScores(Value x, const char* name, Dims scores);

// Refuses any of these that is given.
void requireAbsent(std::initializer_list<const Operand*> unsupported);

// The sum of x over all that `shape` would be broadcast along.
Value sumTo(Value x, Dims shape);

inline constexpr DTypeSet kMaskTypes{DType::kBool, DType::kI8, DType::kU8};

}  // namespace foothill::ops
