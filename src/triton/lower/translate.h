#pragma once

#include "triton/emit/program.h"

namespace foothill::triton {

// The module's public function as C. What has no translation is refused by name, with its file and line.
Program translate(const Module& written);

}  // namespace foothill::triton
