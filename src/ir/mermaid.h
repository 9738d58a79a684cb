#pragma once

#include <foothill/backend.h>

#include <string>

namespace foothill {

// A Mermaid flowchart. Nodes that share a number in `steps` are boxed together as fused.
std::string toMermaid(const FoothillGraph& graph, const int32_t* steps);

}  // namespace foothill
