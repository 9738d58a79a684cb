#include <ATen/ops/add.h>
#include <ATen/ops/addcdiv.h>
#include <ATen/ops/addcmul.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/div.h>
#include <ATen/ops/eq.h>
#include <ATen/ops/gather.h>
#include <ATen/ops/ge.h>
#include <ATen/ops/gt.h>
#include <ATen/ops/index_add.h>
#include <ATen/ops/index_copy.h>
#include <ATen/ops/index_select.h>
#include <ATen/ops/le.h>
#include <ATen/ops/lerp.h>
#include <ATen/ops/lt.h>
#include <ATen/ops/mul.h>
#include <ATen/ops/ne.h>
#include <ATen/ops/neg.h>
#include <ATen/ops/scatter.h>
#include <ATen/ops/scatter_add.h>
#include <ATen/ops/scatter_reduce.h>
#include <ATen/ops/sqrt.h>
#include <ATen/ops/sub.h>
#include <ATen/ops/where.h>

#include "tests/bench/pytorch/operands.h"

namespace foothill::test::pytorch {
namespace {

void scatterReducing(at::Tensor& out, const at::Tensor& self, int64_t dim, const at::Tensor& index,
                     const at::Tensor& src, int64_t reduce) {
  constexpr std::array kReductions{"prod", "amax", "amin", "mean"};
  if (reduce == 0) {
    at::scatter_out(out, self, dim, index, src);
  } else if (reduce == 1) {
    at::scatter_add_out(out, self, dim, index, src);
  } else {
    at::scatter_reduce_out(out, self, dim, index, src, kReductions.at(reduce - 2));
  }
}

void scatterValue(Operands& o) {
  if (o.s[4].toLong() == 0) {
    at::scatter_out(o.t[5], o.t[0], o.s[1].toLong(), o.t[2], o.s[3]);
  } else {
    const at::Tensor src = o.t[0].new_full(o.t[2].sizes(), o.s[3]);
    scatterReducing(o.t[5], o.t[0], o.s[1].toLong(), o.t[2], src, o.s[4].toLong());
  }
}

// Writes each batch of `updates` into `cache`, from its own position along `axis`.
void place(Operands& o, const at::Tensor& updates, int64_t axis) {
  const at::Tensor& cache = o.t[0];
  const at::Tensor& indices = o.t[1];
  if (indices.dim() == 1 && updates.size(axis) == 1) {
    // One token a sequence: a single indexed store is quicker than a copy for each.
    if (!o.codes.defined()) o.codes = cache.new_empty(updates.sizes());
    const at::Tensor& converted = updates.dtype() == cache.dtype() ? updates : o.codes.copy_(updates);
    const c10::List<std::optional<at::Tensor>> where({at::arange(indices.size(0)), indices});
    cache.movedim(axis, 1).index_put_(where, converted.select(axis, 0));
    return;
  }
  for (int64_t i = 0; i < indices.size(0); ++i) {
    const int64_t batch = indices.dim() == 1 ? i : indices[i][0].item<int64_t>();
    const int64_t start = (indices.dim() == 1 ? indices[i] : indices[i][1]).item<int64_t>();
    cache.narrow(axis, start, updates.size(axis))[batch].copy_(updates[i]);
  }
}

void quantScatter(Operands& o) {
  const at::Tensor& y = o.floats.resize_(o.t[2].sizes()).copy_(o.t[2]).div_(o.t[3].flatten());
  if (o.t[4].defined()) y.add_(o.t[4].flatten());
  if (o.t[0].scalar_type() == at::kChar) {
    y.round_().clamp_(-128, 127);
  } else {
    const int largest = o.t[0].scalar_type() == at::kFloat8_e4m3fn ? 448 : 57344;
    y.clamp_(-largest, largest);
  }
  place(o, y, o.s[5].toLong());
}

void antiQuant(Operands& o) {
  const at::Tensor& y = o.floats.resize_(o.t[0].sizes()).copy_(o.t[0]);
  if (o.t[2].defined()) y.add_(o.t[2]);
  if (o.s[4].toBool()) y.mul_(o.t[1]);
  o.t[5].copy_(y.mul_(o.t[1]));
}

void selectByIndex(Operands& o) {
  const int64_t dim = o.s[1].toLong();
  if (o.t[2].dim() == 1) {
    at::index_select_out(o.t[3], o.t[0], dim, o.t[2]);
  } else {
    o.t[3].copy_(o.t[0].index_select(dim, o.t[2].flatten()).reshape(o.t[3].sizes()));
  }
}

}  // namespace

Equivalents pointwiseAndIndexedEquivalents() {
  using O = Operands;
  constexpr auto kAdd = [](O& o) { at::add_out(o.t[3], o.t[0], o.t[1], o.s[2]); };
  constexpr auto kSub = [](O& o) { at::sub_out(o.t[3], o.t[0], o.t[1], o.s[2]); };
  constexpr auto kMul = [](O& o) { at::mul_out(o.t[2], o.t[0], o.t[1]); };
  constexpr auto kDiv = [](O& o) { at::div_out(o.t[2], o.t[0], o.t[1]); };
  return {
      {"Cast", [](O& o) { o.t[2].copy_(o.t[0]); }},
      {"Copy", [](O& o) { o.t[0].copy_(o.t[1]); }},
      {"FillScalar", [](O& o) { o.t[0].fill_(o.s[1]); }},
      {"Zero", [](O& o) { o.t[0].zero_(); }},
      {"Add", kAdd},
      {"Adds", kAdd},
      {"Sub", kSub},
      {"Subs", kSub},
      {"Mul", kMul},
      {"Muls", kMul},
      {"Div", kDiv},
      {"Divs", kDiv},
      {"Neg", [](O& o) { at::neg_out(o.t[1], o.t[0]); }},
      {"Sqrt", [](O& o) { at::sqrt_out(o.t[1], o.t[0]); }},
      {"Addcmul", [](O& o) { at::addcmul_out(o.t[4], o.t[0], o.t[1], o.t[2], o.s[3]); }},
      {"Addcdiv", [](O& o) { at::addcdiv_out(o.t[4], o.t[0], o.t[1], o.t[2], o.s[3]); }},
      {"Lerp", [](O& o) { at::lerp_out(o.t[3], o.t[0], o.t[1], o.t[2]); }},
      {"Lerps", [](O& o) { at::lerp_out(o.t[3], o.t[0], o.t[1], o.s[2]); }},
      {"LtScalar", [](O& o) { at::lt_out(o.t[2], o.t[0], o.s[1]); }},
      {"LeScalar", [](O& o) { at::le_out(o.t[2], o.t[0], o.s[1]); }},
      {"GtScalar", [](O& o) { at::gt_out(o.t[2], o.t[0], o.s[1]); }},
      {"GeScalar", [](O& o) { at::ge_out(o.t[2], o.t[0], o.s[1]); }},
      {"EqScalar", [](O& o) { at::eq_out(o.t[2], o.t[0], o.s[1]); }},
      {"NeScalar", [](O& o) { at::ne_out(o.t[2], o.t[0], o.s[1]); }},
      {"LtTensor", [](O& o) { at::lt_out(o.t[2], o.t[0], o.t[1]); }},
      {"LeTensor", [](O& o) { at::le_out(o.t[2], o.t[0], o.t[1]); }},
      {"GtTensor", [](O& o) { at::gt_out(o.t[2], o.t[0], o.t[1]); }},
      {"GeTensor", [](O& o) { at::ge_out(o.t[2], o.t[0], o.t[1]); }},
      {"EqTensor", [](O& o) { at::eq_out(o.t[2], o.t[0], o.t[1]); }},
      {"NeTensor", [](O& o) { at::ne_out(o.t[2], o.t[0], o.t[1]); }},
      {"SWhere", [](O& o) { at::where_out(o.t[3], o.t[0], o.t[1], o.t[2]); }},
      {"MaskedFillScalar", [](O& o) { o.t[0].masked_fill_(o.t[1], o.s[2]); }},
      {"Scatter", [](O& o) { scatterReducing(o.t[5], o.t[0], o.s[1].toLong(), o.t[2], o.t[3], o.s[4].toLong()); }},
      {"ScatterValue", scatterValue},
      {"ScatterAdd", [](O& o) { at::scatter_add_out(o.t[4], o.t[0], o.s[1].toLong(), o.t[2], o.t[3]); }},
      {"ScatterUpdate", [](O& o) { place(o, o.t[2], o.s[3].toLong()); }},
      {"Gather", [](O& o) { at::gather_out(o.t[3], o.t[0], o.s[1].toLong(), o.t[2]); }},
      {"GatherV2", selectByIndex},
      {"IndexSelect", selectByIndex},
      {"IndexCopy", [](O& o) { at::index_copy_out(o.t[4], o.t[0], o.s[1].toLong(), o.t[2], o.t[3]); }},
      {"IndexAdd", [](O& o) { at::index_add_out(o.t[5], o.t[0], o.s[1].toLong(), o.t[2], o.t[3], o.s[4]); }},
      {"QuantScatter", quantScatter},
      {"QuantScatterV2", quantScatter},
      {"AscendAntiQuant", antiQuant},
  };
}

}  // namespace foothill::test::pytorch
