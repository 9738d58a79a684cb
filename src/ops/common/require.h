#pragma once

#include "base/error.h"
#include "base/promotion.h"
#include "ops/common/parameters.h"
#include "ops/common/rules.h"

// Refusals that operators share. Each throws 161002 with the argument's name, its value and what was needed.
namespace foothill::ops::require {

[[noreturn]] void refuseDType(const char* name, DType dtype, DTypeSet allowed);

// Takes tensors and scalars.
template <class... Arguments>
void dtypeIn(DTypeSet allowed, const Arguments&... arguments) {
  ((allowed.contains(arguments.dtype()) ? void() : refuseDType(arguments.name(), arguments.dtype(), allowed)), ...);
}

void sameDType(Input operand, Input model);

// These return the promoted type.
DType promotable(Input a, Input b);
DType promotable(Input a, Input b, Input c);
DType promotable(Input tensor, ScalarInput scalar);
// By the stricter rule for two tensors, under which U16, U32 and U64 each meet only themselves.
void promotableAsTensors(Input tensor, ScalarInput scalar);

void castable(DType result, Output out);

// Refuses the vendor's private, blocked formats.
void plainFormat(Input operand);
template <class... Inputs>
void plainFormat(Input first, const Inputs&... rest) {
  plainFormat(first);
  plainFormat(rest...);
}

// Also holds both to the rank limit, as does broadcastsTo.
void sameShape(Input operand, Input model);

// `out` has exactly the shape to which the inputs broadcast.
void broadcastsTo(Output out, std::initializer_list<const Operand*> inputs);
template <class... Inputs>
void broadcastsTo(Output out, Input first, const Inputs&... rest) {
  broadcastsTo(out, {&first, &rest...});
}

// `operand` broadcasts to `shape`, which it need not fill.
void broadcastable(Input operand, Dims shape);
void shapeIs(Input operand, Dims shape);
void rankIn(Input operand, int least, int most = kMaxRank);
inline void rankIs(Input operand, int rank) { rankIn(operand, rank, rank); }
void notEmpty(Input operand);
// At any rank.
void oneElement(Input operand);

// The axis that the parameter `name` means by `dim`, from 0. Rank 0 counts as rank 1.
int axisOf(Input operand, const char* name, int64_t dim);
// Refuses an axis that is named twice. No axis at all means every one.
Axes axesOf(Input operand, IntArray dims);

// A number from `least` to `most`.
void within(const char* name, int64_t value, int64_t least, int64_t most = INT64_MAX);

template <class A, class B>
void sameSize(const NamedArray<A>& list, const NamedArray<B>& model) {
  if (list.size() != model.size()) {
    refuse("{} has {} members, but must have as many as {}, {}", list.name(), list.size(), model.name(), model.size());
  }
}

}  // namespace foothill::ops::require
