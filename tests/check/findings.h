// Each program here runs in a child process with device 0 set, under one of the checking modes.
#pragma once

#include "tests/support/streams.h"

namespace foothill::test {

using Program = std::function<void()>;
using Fragments = std::vector<std::string>;

// The process ends with a report of this kind that holds the fragments.
void expectFinding(const std::string& kind, const Fragments& fragments, const Program& program);
// The program runs to its end, and is told of nothing but this.
void expectWarning(const std::string& kind, const Fragments& fragments, const Program& program);
void expectNoFinding(const Program& program);
// With FOOTHILL_CHECK=warn, the program runs to its end, with these kinds reported in this order.
void expectToGoOn(const std::vector<std::string>& kinds, const Program& program);

}  // namespace foothill::test
