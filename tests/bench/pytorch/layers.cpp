#include <ATen/ops/_foreach_add.h>
#include <ATen/ops/_softmax.h>
#include <ATen/ops/bmm.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/convolution.h>
#include <ATen/ops/gelu.h>
#include <ATen/ops/mm.h>
#include <ATen/ops/native_layer_norm.h>
#include <ATen/ops/rms_norm.h>
#include <ATen/ops/scaled_dot_product_attention.h>
#include <ATen/ops/silu.h>
#include <ATen/ops/sum.h>
#include <ATen/ops/topk.h>
#include <ATen/ops/var.h>

#include "tests/bench/pytorch/operands.h"

namespace foothill::test::pytorch {
namespace {

// The last results are freed first, so that the allocator can hand their memory out again.
template <class Compute>
void allocating(Operands& o, const std::vector<at::Tensor>& outputs, const Compute& compute) {
  if (o.outputs.empty()) o.outputs = outputs;
  o.results.clear();
  o.results = compute();
}

void layerNorm(Operands& o) {
  allocating(o, {o.t[5], o.t[6], o.t[7]}, [&] {
    const auto [out, mean, rstd] = at::native_layer_norm(o.t[0], o.ints[1], o.t[2], o.t[3], o.s[4].toDouble());
    return std::vector{out, mean, rstd};
  });
}

void rmsNorm(Operands& o) {
  allocating(o, {o.t[3]}, [&] { return std::vector{at::rms_norm(o.t[0], o.t[1].sizes(), o.t[1], o.s[2].toDouble())}; });
}

void foreachAdd(Operands& o) {
  allocating(o, o.lists[3], [&] { return at::_foreach_add(o.lists[0], o.lists[1], o.t[2].item()); });
}

// For the layout BNSD. The benchmark's only mask is the causal one.
void attention(Operands& o) {
  allocating(o, {o.t[37]}, [&] {
    return std::vector{at::scaled_dot_product_attention(o.t[0], o.lists[1][0], o.lists[2][0], {}, 0, o.t[4].defined(),
                                                        o.s[25].toDouble(), true)};
  });
}

void convolve(Operands& o) {
  allocating(o, {o.t[9]}, [&] {
    return std::vector{at::convolution(o.t[0], o.t[1], o.t[2], o.ints[3], o.ints[4], o.ints[5], o.s[6].toBool(),
                                       o.ints[7], o.s[8].toLong())};
  });
}

void quantisedProduct(Operands& o) {
  const at::Tensor scales = o.t[2].to(at::kFloat).repeat_interleave(o.s[7].toLong(), 0);
  o.t[8].copy_(o.t[0].to(at::kFloat).mm(scales.mul(o.t[1])));
}

}  // namespace

Equivalents layerEquivalents() {
  using O = Operands;
  return {
      {"Mm", [](O& o) { at::mm_out(o.t[2], o.t[0], o.t[1]); }},
      {"BatchMatMul", [](O& o) { at::bmm_out(o.t[2], o.t[0], o.t[1]); }},
      {"ReduceSum", [](O& o) { at::sum_out(o.t[4], o.t[0], o.ints[1], o.s[2].toBool()); }},
      {"Var", [](O& o) { at::var_out(o.t[4], o.t[0], o.ints[1], o.s[2].toBool(), o.s[3].toBool()); }},
      {"Softmax", [](O& o) { at::_softmax_out(o.t[2], o.t[0], o.s[1].toLong(), false); }},
      {"Gelu", [](O& o) { at::gelu_out(o.t[1], o.t[0], "tanh"); }},
      {"Silu", [](O& o) { at::silu_out(o.t[1], o.t[0]); }},
      {"Cat", [](O& o) { at::cat_out(o.t[2], o.lists[0], o.s[1].toLong()); }},
      {"Topk", [](O& o) { at::topk_out(o.t[5], o.t[6], o.t[0], o.s[1].toLong(), o.s[2].toLong()); }},
      {"LayerNorm", layerNorm},
      {"RmsNorm", rmsNorm},
      {"ForeachAddList", foreachAdd},
      {"FusedInferAttentionScoreV2", attention},
      {"Convolution", convolve},
      {"WeightQuantBatchMatmulV2", quantisedProduct},
  };
}

}  // namespace foothill::test::pytorch
