#pragma once

#include <vector>

#include "check/symbols.h"

namespace foothill::check {

// The calling thread's Python frames, innermost first. Empty if it has none, if the process holds no CPython 3.9 or
// later, if another thread keeps the interpreter's lock for long, or if a subinterpreter has let go of its lock.
std::vector<Frame> pythonStack();

}  // namespace foothill::check
