// The peer of a build without PyTorch.
#include "tests/oracle/pytorch/peer.h"

namespace foothill::test::pytorch {

std::string version() { return {}; }
void setThreads(int /*count*/) {}
std::function<void()> equivalentOf(std::string_view /*call*/, const std::vector<Argument>& /*arguments*/) { return {}; }

}  // namespace foothill::test::pytorch
