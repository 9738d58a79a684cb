// The peer of a build without PyTorch.
#include "tests/bench/pytorch/peer.h"

namespace foothill::test::pytorch {

std::string version() { return {}; }
void setThreads(int /*count*/) {}
Equivalent equivalentOf(std::string_view /*call*/, const std::vector<Argument>& /*arguments*/) { return {}; }

}  // namespace foothill::test::pytorch
