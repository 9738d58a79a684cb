#pragma once

#include "runtime/inquiry.h"

namespace foothill::check {

// Checking mode. The first call starts it, or throws an Error if the user's suppressions cannot be read.
runtime::Observer& checker();

}  // namespace foothill::check
