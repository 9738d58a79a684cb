#include "ops/common/formats.h"

#include <acl/acl_base.h>

#include <algorithm>

namespace foothill::ops {

bool isPrivateFormat(int32_t label) {
  static constexpr int32_t kPrivate[] = {
      ACL_FORMAT_NC1HWC0,         ACL_FORMAT_NC1HWC0_C04,      ACL_FORMAT_NDC1HWC0,        ACL_FORMAT_FRACTAL_Z,
      ACL_FRACTAL_Z_3D,           ACL_FORMAT_FRACTAL_NZ,       ACL_FORMAT_FRACTAL_NZ_C0_2, ACL_FORMAT_FRACTAL_NZ_C0_4,
      ACL_FORMAT_FRACTAL_NZ_C0_8, ACL_FORMAT_FRACTAL_NZ_C0_16, ACL_FORMAT_FRACTAL_NZ_C0_32};
  return label != ACL_FORMAT_ND && std::ranges::find(kPrivate, label) != std::end(kPrivate);
}

std::string formatName(int32_t label) {
  static constexpr std::pair<int32_t, const char*> kNames[] = {{ACL_FORMAT_ND, "ND"},
                                                               {ACL_FORMAT_NCL, "NCL"},
                                                               {ACL_FORMAT_NCHW, "NCHW"},
                                                               {ACL_FORMAT_NHWC, "NHWC"},
                                                               {ACL_FORMAT_NCDHW, "NCDHW"},
                                                               {ACL_FORMAT_NDHWC, "NDHWC"},
                                                               {ACL_FORMAT_FRACTAL_NZ, "FRACTAL_NZ"}};
  for (const auto& [number, name] : kNames) {
    if (number == label) return name;
  }
  return std::to_string(label);
}

}  // namespace foothill::ops
