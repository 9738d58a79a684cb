#pragma once

#include <foothill/backend.h>

namespace foothill::check {

struct PageFaultHandler {
  // May run on a very small stack.
  bool (*covers)(FoothillAddress address);
  // For an address that is covered. Returns true if the faulting instruction may be tried again.
  bool (*handle)(FoothillAddress address);
};

// Sends segmentation faults to `handler` first, and then to whatever took them before. Call it once.
void catchPageFaults(PageFaultHandler handler);

}  // namespace foothill::check
