#pragma once
#include "aclnn_util.h"

// Holds the stream for that many cycles, of a nanosecond each.
ACLNN_PAIR(math, aclnnSleep, const aclIntArray* cycles);
