// The manual's tables of operators, from their rules and the comments in their headers.
#pragma once

#include <string>

#include "tests/rules/declared.h"

namespace foothill::test {

// The comment above the operator's declaration, as one line.
std::string descriptionOf(const Op& op);
std::string tableOf(const std::string& family);

}  // namespace foothill::test
