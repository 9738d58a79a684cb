#pragma once

#include "base/error.h"
#include "base/promotion.h"
#include "ops/operand.h"

// Refusals that operators share. Each throws 161002 with the argument's name, its value and what was needed.
namespace foothill::ops::check {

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
// By the stricter rule for two tensors, under which a Wide type meets only itself.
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

}  // namespace foothill::ops::check
