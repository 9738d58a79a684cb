#include "tests/support/named.h"

#include <algorithm>

namespace foothill::test {

Named Named::with(const Named& more) const {
  Named all = *this;
  all.entries_.insert(all.entries_.end(), more.entries_.begin(), more.entries_.end());
  return all;
}

Named Named::withIfAny(const Named& more) const {
  Named lenient = more;
  for (Entry& entry : lenient.entries_) entry.mayBeLacking = true;
  return with(lenient);
}

Args Named::of(const Op& op) const {
  const std::vector<Parameter>& parameters = op.parameters();
  Args args;
  for (const Parameter& parameter : parameters) args.push_back(parameter.isPointer() ? Arg(nullptr) : Arg(0));
  for (const Entry& entry : entries_) {
    const auto found = std::ranges::find_if(parameters, [&](const Parameter& parameter) {
      return entry.name == parameter.name || entry.name + "Optional" == parameter.name ||
             entry.name == parameter.member;
    });
    if (found != parameters.end()) {
      args[found - parameters.begin()] = entry.arg;
    } else if (!entry.mayBeLacking) {
      failTest(std::string(op.name) + " has no parameter " + entry.name);
    }
  }
  return args;
}

}  // namespace foothill::test
