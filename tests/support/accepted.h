// The calls that phase one has accepted, without their data. The test of operators' rules starts from them.
#pragma once

#include <map>

#include "tests/support/arg.h"

namespace foothill::test {

// If CONFORMANCE_CALLS names a folder, keeps one call for each mixture of dtypes, labels, words and absent arguments.
void noteAccepted(const Op& op, const Args& args);
void writeAccepted(const std::string& program);
// From every file of that folder, by the operator's name. Each tensor is a dense Descriptor.
std::map<std::string, std::vector<Args>> readAccepted();

}  // namespace foothill::test
