#pragma once

#include <cstdlib>

#if defined(__GLIBC__)
#include <malloc.h>
#endif

namespace foothill {

// glibc keeps small blocks that were freed until it is asked. This takes milliseconds in a large process.
inline void returnFreeHeapToSystem() {
#if defined(__GLIBC__)
  malloc_trim(0);
#endif
}

}  // namespace foothill
