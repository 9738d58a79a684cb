#pragma once

#include <acl/acl_base.h>

#include <array>

#include "base/error.h"

namespace foothill::runtime {

// The aclSysParamOpt values of the process or of a context. They are only read back: results are always deterministic.
class Options {
 public:
  int64_t get(aclSysParamOpt option) const { return values_[indexOf(option)]; }

  void set(aclSysParamOpt option, int64_t value) {
    const size_t index = indexOf(option);
    if (value != 0 && value != 1) fail(ACL_ERROR_RT_PARAM_INVALID, "value is {}, but must be 0 or 1", value);
    values_[index] = value;
  }

 private:
  static size_t indexOf(aclSysParamOpt option) {
    if (option < 0 || option > ACL_OPT_ENABLE_KERNEL_EARLY_START) {
      fail(ACL_ERROR_INVALID_PARAM, "opt is {}, but must be an aclSysParamOpt, from 0 to 3", static_cast<int>(option));
    }
    return option;
  }

  std::array<int64_t, ACL_OPT_ENABLE_KERNEL_EARLY_START + 1> values_ = {};
};

}  // namespace foothill::runtime
