#pragma once

#include <foothill/backend.h>

#include <string>

namespace foothill::backends {

// The table of the backend library at `path`, checked and brought to this build's size. A process has one such
// library, which is started once and never unloaded. Throws an Error that says what is wrong with it.
FoothillBackend loadPlugin(const std::string& path);

}  // namespace foothill::backends
