#pragma once

#include "triton/wheel/command.h"

namespace foothill::triton {

// Writes the binary of the kernel that the wheel's compiler is working on in the folder of `output`.
void linkKernel(const fs::path& output);

[[noreturn]] void rejectVersion(std::string_view version);

}  // namespace foothill::triton
