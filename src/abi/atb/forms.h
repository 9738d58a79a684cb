#pragma once

#include <atb/infer_op_params.h>

#include "abi/atb/form.h"

// Each refuses the parameters that Foothill does not serve.
namespace foothill::abi::forms {

namespace infer = atb::infer;

Form formOf(const infer::LinearParam& param);
Form formOf(const infer::ElewiseParam& param);
Form formOf(const infer::RmsNormParam& param);
Form formOf(const infer::GroupTopkParam& param);
Form formOf(const infer::RopeParam& param);
Form formOf(const infer::ReshapeAndCacheParam& param);
Form formOf(const infer::PagedAttentionParam& param);
Form formOf(const infer::SelfAttentionParam& param);

}  // namespace foothill::abi::forms
