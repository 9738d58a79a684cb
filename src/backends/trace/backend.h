#pragma once

#include <foothill/backend.h>

#include <string>

namespace foothill::backends {

// `inner`, with every copy, fill and launch written to the trace file at `path`. A process has one such wrapper.
FoothillBackend withTracing(const FoothillBackend& inner, const std::string& path);

}  // namespace foothill::backends
