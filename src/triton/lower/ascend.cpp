// What a kernel tells the chip's compiler: hints, scopes, and flags between the cores.
#include "triton/lower/lowering.h"

namespace foothill::triton {
namespace {

// Most hints only tune the chip's code. casts.cpp obeys those that ask a conversion to saturate.
void mark(Step& step) {
  const Operation* const definition = step.lowering.uses[step.op.operands.at(0)].definition;
  const bool isNarrowed = definition != nullptr && definition->name == "arith.trunci";
  if (step.op.has("bitwise_mask")) reject("the hint bitwise_mask is not supported");
  if (step.op.has("saturate_dst_unsigned") && !isNarrowed) {
    reject("saturating between a signed and an unsigned integer of one width is not supported");
  }
}

// The cube's and the vector core's parts of a program run in the order in which they are written. A count for each
// flag shows whether that order will do.
std::string flagOf(Step& step, bool isSet) {
  const bool onCube = step.op.raw("tcore_type").find("CUBE") != std::string::npos;
  const Tensor number =
      step.op.has("static_flag_id") ? integer(Element::kI64, step.op.integer("static_flag_id")) : step.input(0);
  return format("host->flags[{}][{} & 15]", onCube == isSet ? 0 : 1, number->first());
}

void setFlag(Step& step) { step.out.line("++{};", flagOf(step, true)); }

void awaitFlag(Step& step) {
  step.out.failIf(format("{}-- == 0", flagOf(step, false)),
                  "sync_block_wait comes before its sync_block_set, but here the cores' parts run one after the other");
}

}  // namespace

void addAscendRules(Rules& rules) {
  rules["annotation.mark"] = rules["ascend.annotation"] = mark;
  rules["scope.scope"] = [](Step& step) { step.give(step.lowering.inlineRegion(step.region(), {})); };
  rules["hivm.hir.sync_block_set"] = setFlag;
  rules["hivm.hir.sync_block_wait"] = awaitFlag;
}

}  // namespace foothill::triton
