#pragma once

#include <string_view>

#include "ops/common/definition.h"

// How the attention operators' tensors hold their heads.
namespace foothill::ops {

// The order of a tensor's axes: B for the batch, N for the heads, S for the sequence, D within a head, H for N and D
// together, and T for sequences that follow one another. The rules have checked the name.
class HeadLayout {
 public:
  explicit HeadLayout(std::string_view name);
  // "BNSD_BSND" names the layout of the queries, and then that of the result.
  static HeadLayout ofQueries(std::string_view both) { return HeadLayout(both.substr(0, both.find('_'))); }
  static HeadLayout ofResult(std::string_view both) { return HeadLayout(both.substr(both.find('_') + 1)); }

  bool packs() const { return name_.find('T') != std::string_view::npos; }
  // The N of a tensor whose heads are `size` long, or 1 if it has none.
  int64_t headsOf(Input x, int64_t size) const;
  // As [B, N, S, D], where B is 1 if the layout has none. `heads` is positive, and must be its N. x has the operand's
  // elements, or is its target.
  Value asHeads(Value x, Input operand, int64_t heads) const;
  Value load(Graph& g, Input x, int64_t heads) const;
  // Stores a [B, N, S, D] to an output of just that shape.
  void store(Value x, Output out) const;

 private:
  int axisOf(char letter) const { return static_cast<int>(name_.find(letter)); }

  std::string_view name_;
};

// Refuses an x, as [B, N, S, D], whose first three extents are not those of the model.
void requireSameRows(Value x, Input operand, Value model, Input modelOperand);
// Refuses keys, as [B, N, S, D], that do not go with the queries. Paged ones have any B.
void requireKeysFor(Value query, Dims key, bool paged = false);

// PyTorch's wheel passes an empty tensor for one that it does not have or want.
inline bool isFilled(OptionalInput x) { return x && !x.empty(); }
// Refuses `x` if it is given and `needed` is not.
void requireOnlyWith(OptionalInput x, OptionalInput needed);
inline void requireBothOrNeither(OptionalInput a, OptionalInput b) {
  requireOnlyWith(a, b);
  requireOnlyWith(b, a);
}

// Of rank 1, with one for each head.
Value loadSinks(Graph& g, OptionalInput sinks, int64_t heads);

// The sum of x over all that `shape` would be broadcast along.
Value sumTo(Value x, Dims shape);

}  // namespace foothill::ops
