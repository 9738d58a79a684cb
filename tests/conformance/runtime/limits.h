// For tests that depend on what the system, or a tool that stands in for it, allows.
#pragma once

#include <dlfcn.h>
#include <sys/resource.h>
#include <unistd.h>

#include <fstream>

#include "tests/support/streams.h"

namespace foothill::test {

inline bool isSanitized() { return dlsym(RTLD_DEFAULT, "__sanitizer_get_heap_size") != nullptr; }

inline bool isEmulated() {
  const char* emulator = std::getenv("CONFORMANCE_EMULATOR");
  return emulator != nullptr && *emulator != '\0';
}

struct ProcessSize {
  ProcessSize() {
    std::ifstream("/proc/self/statm") >> mapped >> resident;
    mapped *= getpagesize();
    resident *= getpagesize();
  }
  int64_t mapped = 0;
  int64_t resident = 0;
};

// As `ulimit` would, while it lives.
class Limit {
 public:
  Limit(int resource, rlim_t value) : resource_(resource) {
    getrlimit(resource, &before_);
    const rlimit tight{value, before_.rlim_max};
    EXPECT_EQ(setrlimit(resource, &tight), 0);
  }
  Limit(const Limit&) = delete;
  Limit& operator=(const Limit&) = delete;
  ~Limit() { setrlimit(resource_, &before_); }

 private:
  int resource_;
  rlimit before_{};
};

}  // namespace foothill::test
