#pragma once

#include "triton/ir/ir.h"

namespace foothill::triton {

// Reads one operation in MLIR's generic form, and the aliases of locations around it. Whatever the text, this returns a
// module whose values, blocks and locations all exist and whose branches go forward, or throws an Error.
Module readModule(std::string_view text);

}  // namespace foothill::triton
