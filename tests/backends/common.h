// What the tests of plug-ins, the trace and the graph log share.
#pragma once

#include <aclnnop/aclnn_mul.h>

#include "tests/support/harness.h"

namespace foothill::test {

// The settings that load tests/plugins/probe_backend.cpp with one change.
inline Settings probe(const std::string& change) { return {"FOOTHILL_BACKEND=" PROBE_BACKEND, "PROBE=" + change}; }

inline Args smallProduct() { return {f32({1, 2, 3}), f32({4, 5, 6}), blank(kF32, {3})}; }

inline void multiplyOnce() { expectEqual(run(OP(Mul), smallProduct()), f32({4, 10, 18})); }

// Both calls that start the library fail with such a message, and go on failing.
inline void expectNoStart(const Settings& settings, const std::vector<std::string>& fragments) {
  inChild(settings, [&] {
    for (int attempt = 0; attempt < 2; ++attempt) {
      EXPECT_EQ(aclInit(nullptr), ACL_ERROR_INVALID_PARAM);
      expectMentions(recentError(), fragments);
      EXPECT_EQ(aclrtSetDevice(0), ACL_ERROR_INVALID_PARAM);
      expectMentions(recentError(), fragments);
    }
  });
}

}  // namespace foothill::test
