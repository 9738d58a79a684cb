#pragma once

#include <foothill/backend.h>

#include <functional>
#include <string>

namespace foothill::backends {

// `inner`, with every copy, fill and launch written to the trace file at `path`. A process has one such wrapper.
FoothillBackend withTracing(const FoothillBackend& inner, const std::string& path);

// Runs work of the stream behind `queue` that passes through no backend, and adds it to the trace if there is one.
FoothillStatus traceBeside(FoothillQueue queue, const char* name, const std::string& details, FoothillReport* report,
                           const std::function<void()>& work) noexcept;

}  // namespace foothill::backends
