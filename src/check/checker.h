#pragma once

#include "runtime/observer.h"

namespace foothill::check {

// Checking mode. The first call starts it.
runtime::Observer& checker();

}  // namespace foothill::check
