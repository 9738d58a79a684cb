#pragma once

#include <cstdint>
#include <string>

// How much of the machine this process may use.
namespace foothill {

struct ContainerLimits {
  uint64_t bytes = UINT64_MAX;
  uint64_t cores = UINT64_MAX;  // a share of a core counts as one
};

// The tightest limits of the process's control groups, of either version, and of the groups above them. `root` is
// where to look for /proc and /sys.
ContainerLimits readContainerLimits(const std::string& root = "");

uint64_t usableMemory();
int usableCores();

}  // namespace foothill
