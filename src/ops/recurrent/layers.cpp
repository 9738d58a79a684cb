#include "ops/common/optional_outputs.h"
#include "ops/recurrent/calls.h"
#include "ops/recurrent/rules.h"
#include "ops/recurrent/stack.h"

namespace foothill::ops {
namespace {

constexpr Rules kStackRules{
    kAccumulated,
    {rule::dtypes("input params hx @outputs", kCellDTypes), rule::dtypes("batchSizes", kIndices),
     rule::sameDType("input params hx @outputs").on(kChips), rule::ranks("input", 2, 3), rule::range("numLayers", 1)}};

Stack::Form formOf(int gates, const auto& call) {
  return {gates,        call.input,     call.params,        call.batchSizes,
          call.hasBias, call.numLayers, call.bidirectional, call.batchFirst};
}

// The calls have no seed, and no place for a mask.
void requireNoDropout(const auto& call) {
  if (call.train && call.numLayers > 1 && call.dropout != 0) {
    refuse("dropout is {}, but must be 0 to train several layers in one call", call.dropout);
  }
}

Stack lstmStack(Graph& g, const auto& call) {
  requireNoDropout(call);
  if (call.hx.empty()) return {g, formOf(4, call), {}, {}};
  if (call.hx.size() != 2) refuse("hx has {} members, but must have two, h and c", call.hx.size());
  return {g, formOf(4, call), call.hx[0], call.hx[1]};
}

}  // namespace

extern constexpr Rules aclnnLSTMRules{kAccumulated, {rule::like(kStackRules), rule::range("dropout", 0, 1)}};
void aclnnLSTM(Graph& g, const LstmCall& call) {
  const Stack::Saved saved{{&call.iOut, &call.fOut, &call.jOut, &call.oOut}, &call.hOut, &call.cOut, &call.tanhCOut};
  lstmStack(g, call).forward({call.output, call.hy, call.cy}, call.train ? &saved : nullptr);
}

extern constexpr Rules aclnnLstmBackwardRules{
    kAccumulated,
    {rule::like(aclnnLSTMRules), rule::dtypes("dy dh dc i g f o h c tanhc", kCellDTypes),
     rule::sameDType("input dy dh dc i g f o h c tanhc").on(kChips), rule::length("outputMask", 4, 4)}};
void aclnnLstmBackward(Graph& g, const LstmBackwardCall& call) {
  const auto wants = [&](int output) { return !call.outputMask || call.outputMask[output] != 0; };
  if (wants(3)) require::sameSize(call.dparamsOut, call.params);
  lstmStack(g, call).backward(
      {{&call.i, &call.f, &call.g, &call.o}, &call.h, &call.c, &call.tanhc}, {call.dy, call.dh, call.dc},
      {outputIf(wants(0), call.dxOut), outputIf(wants(1), call.dhPrevOut), outputIf(wants(2), call.dcPrevOut)},
      call.dparamsOut.first(wants(3) ? call.params.size() : 0));
}

extern constexpr Rules aclnnGRURules = aclnnLSTMRules;
void aclnnGRU(Graph& g, const GruCall& call) {
  requireNoDropout(call);
  const Stack::Saved saved{{&call.rOut, &call.zOut, &call.nOut, &call.hnOut}, &call.hOut};
  Stack(g, formOf(3, call), call.hx, {}).forward({call.output, call.hy}, call.train ? &saved : nullptr);
}

extern constexpr Rules aclnnGRUBackwardRules{kAccumulated,
                                             {rule::like(kStackRules), rule::dtypes("dy dh r z n hn h", kCellDTypes),
                                              rule::sameDType("input dy dh r z n hn h").on(kChips)}};
void aclnnGRUBackward(Graph& g, const GruBackwardCall& call) {
  require::sameSize(call.dparamsOut, call.params);
  Stack(g, formOf(3, call), call.hx, {})
      .backward({{&call.r, &call.z, &call.n, &call.hn}, &call.h}, {call.dy, call.dh}, {call.dxOut, call.dhPrevOut},
                call.dparamsOut);
}

}  // namespace foothill::ops
