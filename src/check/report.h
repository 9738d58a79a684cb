#pragma once

#include <vector>

#include "check/call_site.h"
#include "runtime/mistake.h"

// How findings reach the user. All of src/check runs under the runtime's lock.
namespace foothill::check {

using runtime::MistakeKind;

inline constexpr int kExitStatus = 86;

// An earlier call that a finding refers to, with what it did, such as "freed by". One without a site is left out.
struct Earlier {
  const char* deed;
  Site site;
};

// Ends the process, unless the mode is `warn`. Then each kind is reported once for each stack.
void report(MistakeKind kind, const Site& site, const std::string& text, const std::vector<Earlier>& earlier = {});

// Never ends the process. Each `kind` is shown once.
void warn(const char* kind, const Site& site, const std::string& text);

}  // namespace foothill::check
