#include "tests/support/catalogue.h"

#include <aclnnop/aclnn_add.h>
#include <aclnnop/aclnn_addcdiv.h>
#include <aclnnop/aclnn_addcmul.h>
#include <aclnnop/aclnn_ascend_anti_quant.h>
#include <aclnnop/aclnn_cast.h>
#include <aclnnop/aclnn_copy.h>
#include <aclnnop/aclnn_div.h>
#include <aclnnop/aclnn_eq_scalar.h>
#include <aclnnop/aclnn_eq_tensor.h>
#include <aclnnop/aclnn_fill_scalar.h>
#include <aclnnop/aclnn_gather.h>
#include <aclnnop/aclnn_gather_v2.h>
#include <aclnnop/aclnn_ge_scalar.h>
#include <aclnnop/aclnn_ge_tensor.h>
#include <aclnnop/aclnn_gt_scalar.h>
#include <aclnnop/aclnn_gt_tensor.h>
#include <aclnnop/aclnn_index_add.h>
#include <aclnnop/aclnn_index_copy.h>
#include <aclnnop/aclnn_index_select.h>
#include <aclnnop/aclnn_le_scalar.h>
#include <aclnnop/aclnn_le_tensor.h>
#include <aclnnop/aclnn_lerp_scalar.h>
#include <aclnnop/aclnn_lerp_tensor.h>
#include <aclnnop/aclnn_lt_scalar.h>
#include <aclnnop/aclnn_lt_tensor.h>
#include <aclnnop/aclnn_masked_fill_scalar.h>
#include <aclnnop/aclnn_mul.h>
#include <aclnnop/aclnn_ne_scalar.h>
#include <aclnnop/aclnn_ne_tensor.h>
#include <aclnnop/aclnn_neg.h>
#include <aclnnop/aclnn_quant_scatter.h>
#include <aclnnop/aclnn_quant_scatter_v2.h>
#include <aclnnop/aclnn_s_where.h>
#include <aclnnop/aclnn_scatter.h>
#include <aclnnop/aclnn_scatter_add.h>
#include <aclnnop/aclnn_scatter_update.h>
#include <aclnnop/aclnn_sqrt.h>
#include <aclnnop/aclnn_sub.h>
#include <aclnnop/aclnn_zero.h>

namespace foothill::test {
namespace {

Arg sampleArgument(char role) {
  switch (role) {
    case 's':
      return 2.0;
    case 'd':
      return kF32;
    case 'm':
    case 'b':
      return bools({1, 0, 0, 1, 1, 0}, {2, 3});
    default:
      return counting(kF32, {2, 3}, 2);
  }
}

std::vector<SampleCall> indexedSamples() {
  const HostTensor self = counting(kF16, {2, 3});
  const HostTensor src = counting(kF16, {2, 3}, 10);
  const HostTensor out = blank(kF16, {2, 3});
  const HostTensor index = i64({2, 0, 0, 1, 2, 1}, {2, 3});
  const HostTensor rows = i64({1, 0});
  const HostTensor cache = counting(kI8, {2, 3, 4});
  const HostTensor updates = counting(kF16, {2, 1, 4});
  const HostTensor scales = f32({1, 2, 4, 0.5});
  const HostTensor zeroPoints = i32({0, 1, 2, 3});
  return {
      {OP(Scatter), {self, 1, index, src, 1, out}},
      {OP(ScatterValue), {self, 1, index, 7.0, 2, out}},
      {OP(InplaceScatter), {self, 1, index, src, 5}},
      {OP(InplaceScatterValue), {self, 1, index, 7.0, 0}},
      {OP(ScatterAdd), {self, 1, index, src, out}},
      {OP(Gather), {self, 1, index, out}},
      {OP(GatherV2), {self, 0, rows, out}},
      {OP(IndexSelect), {self, 0, rows, out}},
      {OP(IndexCopy), {self, 0, rows, src, out}},
      {OP(InplaceIndexCopy), {self, 0, rows, src}},
      {OP(IndexAdd), {self, 0, rows, src, 2.0, out}},
      {OP(InplaceScatterUpdate), {counting(kF16, {2, 3, 4}), rows, updates, 1}},
      {OP(InplaceQuantScatter), {cache, rows, updates, scales, zeroPoints, -2, -1, 1}},
      {OP(InplaceQuantScatterV2), {cache, rows, updates, scales, zeroPoints, -2, -1, 1, "rint"}},
      {OP(AscendAntiQuant), {cache, scales, f32({0, 1, 2, 3}), kF16, false, blank(kF16, cache.shape)}},
  };
}

}  // namespace

const std::vector<ElementwiseOp>& elementwiseOps() {
  static const std::vector<ElementwiseOp> kOps{
      {OP(Cast), "xdo"},
      {OP(InplaceCopy), "xx"},
      {OP(InplaceFillScalar), "xs"},
      {OP(InplaceZero), "x"},
      {OP(Mul), "xxo"},
      {OP(InplaceMul), "xx"},
      {OP(Muls), "xso"},
      {OP(InplaceMuls), "xs"},
      {OP(Add), "xxso"},
      {OP(InplaceAdd), "xxs"},
      {OP(Adds), "xsso"},
      {OP(InplaceAdds), "xss"},
      {OP(Sub), "xxso"},
      {OP(InplaceSub), "xxs"},
      {OP(Subs), "xsso"},
      {OP(InplaceSubs), "xss"},
      {OP(Div), "xxo"},
      {OP(InplaceDiv), "xx"},
      {OP(Divs), "xso"},
      {OP(InplaceDivs), "xs"},
      {OP(Neg), "xo"},
      {OP(InplaceNeg), "x"},
      {OP(Sqrt), "xo"},
      {OP(InplaceSqrt), "x"},
      {OP(Addcmul), "xxxso"},
      {OP(InplaceAddcmul), "xxxs"},
      {OP(Addcdiv), "xxxso"},
      {OP(InplaceAddcdiv), "xxxs"},
      {OP(Lerp), "xxxo"},
      {OP(InplaceLerp), "xxx"},
      {OP(Lerps), "xxso"},
      {OP(InplaceLerps), "xxs"},
      {OP(LtScalar), "xsb"},
      {OP(InplaceLtScalar), "xs"},
      {OP(LtTensor), "xxb"},
      {OP(InplaceLtTensor), "xx"},
      {OP(LeScalar), "xsb"},
      {OP(InplaceLeScalar), "xs"},
      {OP(LeTensor), "xxb"},
      {OP(InplaceLeTensor), "xx"},
      {OP(GtScalar), "xsb"},
      {OP(InplaceGtScalar), "xs"},
      {OP(GtTensor), "xxb"},
      {OP(InplaceGtTensor), "xx"},
      {OP(GeScalar), "xsb"},
      {OP(InplaceGeScalar), "xs"},
      {OP(GeTensor), "xxb"},
      {OP(InplaceGeTensor), "xx"},
      {OP(EqScalar), "xsb"},
      {OP(InplaceEqScalar), "xs"},
      {OP(EqTensor), "xxb"},
      {OP(InplaceEqTensor), "xx"},
      {OP(NeScalar), "xsb"},
      {OP(InplaceNeScalar), "xs"},
      {OP(NeTensor), "xxb"},
      {OP(InplaceNeTensor), "xx"},
      {OP(SWhere), "mxxo"},
      {OP(InplaceMaskedFillScalar), "xms"},
  };
  return kOps;
}

std::vector<SampleCall> sampleCalls() {
  std::vector<SampleCall> calls = indexedSamples();
  for (const auto& [op, roles] : elementwiseOps()) {
    calls.push_back({op, {}});
    for (const char role : roles) calls.back().args.push_back(sampleArgument(role));
  }
  return calls;
}

}  // namespace foothill::test
