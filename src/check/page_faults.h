#pragma once

#include <foothill/backend.h>

namespace foothill::check {

// Returns true if the faulting instruction may be tried again.
using PageFaultHandler = bool (*)(FoothillAddress address);

// Sends segmentation faults to `handler` first, and then to whatever took them before. Call it once.
void catchPageFaults(PageFaultHandler handler);

}  // namespace foothill::check
