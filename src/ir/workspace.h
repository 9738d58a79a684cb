#pragma once

#include <span>

#include "ir/values.h"

namespace foothill {

// A buffer that is needed from one node to another, both included. One of no bytes takes no room.
struct WorkspaceBuffer {
  uint64_t bytes = 0;
  int firstNode = 0;
  int lastNode = 0;
};

// Gives each buffer an offset from alignedWorkspace(), sharing room between those that are never needed together.
// Returns the size to ask for, which is 0 if no buffer has bytes. Throws an Error if it would pass 63 bits.
uint64_t planWorkspace(std::span<const WorkspaceBuffer> buffers, uint64_t* offsets);

inline constexpr uint64_t kWorkspaceAlignment = 64;

constexpr uint64_t alignedWorkspace(uint64_t address) {
  return (address + kWorkspaceAlignment - 1) / kWorkspaceAlignment * kWorkspaceAlignment;
}

}  // namespace foothill
