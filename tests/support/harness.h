// Everything that a conformance test needs. Start with expect.h and host_tensor.h.
#pragma once

#include <gtest/gtest.h>

#include "tests/support/child.h"
#include "tests/support/expect.h"
