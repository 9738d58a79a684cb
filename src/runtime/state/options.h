#pragma once

#include <acl/acl_base.h>

#include <array>
#include <optional>

#include "base/error.h"

namespace foothill::runtime {

// The aclSysParamOpt values of the process or of a context. They are only read back: results are always deterministic.
class Options {
 public:
  static Options ofProcess() { return {ACL_OPT_ENABLE_KERNEL_EARLY_START, 0}; }
  static Options ofContext() { return {ACL_OPT_STRONG_CONSISTENCY, std::nullopt}; }

  int64_t get(aclSysParamOpt option) const {
    if (const std::optional<int64_t> value = values_[indexOf(option)]) return *value;
    fail(ACL_ERROR_RT_SYSPARAMOPT_NOT_SET, "opt is {}, which has not been set in this context", indexOf(option));
  }

  void set(aclSysParamOpt option, int64_t value) {
    const size_t index = indexOf(option);
    const int64_t most = option == ACL_OPT_DETERMINISTIC ? 3 : 1;
    if (value < 0 || value > most) {
      fail(ACL_ERROR_RT_PARAM_INVALID, "value is {}, but must be from 0 to {}", value, most);
    }
    values_[index] = value;
  }

 private:
  Options(int last, std::optional<int64_t> initial) : last_(last) { values_.fill(initial); }

  size_t indexOf(int option) const {
    if (option < 0 || option > last_) {
      fail(ACL_ERROR_INVALID_PARAM, "opt is {}, but must be from 0 to {}", option, last_);
    }
    return option;
  }

  int last_;
  std::array<std::optional<int64_t>, ACL_OPT_ENABLE_KERNEL_EARLY_START + 1> values_;
};

}  // namespace foothill::runtime
