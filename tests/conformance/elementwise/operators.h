// What the tests of this folder share.
#pragma once

#include <aclnnop/aclnn_add.h>
#include <aclnnop/aclnn_addcdiv.h>
#include <aclnnop/aclnn_cast.h>
#include <aclnnop/aclnn_copy.h>
#include <aclnnop/aclnn_div.h>
#include <aclnnop/aclnn_eq_scalar.h>
#include <aclnnop/aclnn_eq_tensor.h>
#include <aclnnop/aclnn_fill_scalar.h>
#include <aclnnop/aclnn_ge_scalar.h>
#include <aclnnop/aclnn_ge_tensor.h>
#include <aclnnop/aclnn_gt_scalar.h>
#include <aclnnop/aclnn_gt_tensor.h>
#include <aclnnop/aclnn_le_scalar.h>
#include <aclnnop/aclnn_le_tensor.h>
#include <aclnnop/aclnn_lerp_scalar.h>
#include <aclnnop/aclnn_lerp_tensor.h>
#include <aclnnop/aclnn_lt_scalar.h>
#include <aclnnop/aclnn_lt_tensor.h>
#include <aclnnop/aclnn_masked_fill_scalar.h>
#include <aclnnop/aclnn_ne_scalar.h>
#include <aclnnop/aclnn_ne_tensor.h>
#include <aclnnop/aclnn_neg.h>
#include <aclnnop/aclnn_s_where.h>
#include <aclnnop/aclnn_sqrt.h>
#include <aclnnop/aclnn_sub.h>
#include <aclnnop/aclnn_zero.h>

#include <algorithm>
#include <functional>

#include "tests/support/harness.h"

namespace foothill::test::elementwise {

using DTypes = std::vector<aclDataType>;

inline DTypes numericExcept(const DTypes& excluded) {
  DTypes rest(kNumeric.begin(), kNumeric.end());
  for (const aclDataType dtype : excluded) std::erase(rest, dtype);
  return rest;
}

inline const DTypes kAll = numericExcept({});
inline const DTypes kCore = numericExcept({kU16, kU32, kU64});
inline const DTypes kReal = numericExcept({kC64, kC128});
inline const DTypes kInexact{kF16, kBF16, kF32, kF64, kC64, kC128};

// A row of one element whose value does not matter.
inline HostTensor any(aclDataType dtype) { return blank(dtype, {1}); }

// Phase one takes `argsWith` each of the `accepted` dtypes, and refuses every other numeric one by name.
inline void expectOnly(const DTypes& accepted, const Op& op, const std::function<Args(aclDataType)>& argsWith) {
  for (const aclDataType dtype : kNumeric) {
    if (std::count(accepted.begin(), accepted.end(), dtype) != 0) {
      expectAccepted(op, argsWith(dtype));
    } else {
      expectRefusal(op, argsWith(dtype), kInvalid, {vendorNameOf(dtype)});
    }
  }
}

// A sample repeated past the widest vector, so that whole vectors and a tail both run.
inline HostTensor longRow(aclDataType dtype, const std::vector<Number>& sample) {
  return tensorOf(dtype, sample).repeated(67 / sample.size() + 1);
}

}  // namespace foothill::test::elementwise
