#pragma once

#include "check/timeline.h"

namespace foothill::check {

// Before the host waits for the mark without a timeout: names the cause if that needs a record which nobody has
// enqueued. It is a mistake if no other thread exists that could, and otherwise a warning after a while.
void checkForHang(runtime::Lock& lock, Timeline& timeline, const runtime::Mark& mark);

}  // namespace foothill::check
