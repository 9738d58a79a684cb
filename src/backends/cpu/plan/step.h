#pragma once

#include "backends/cpu/loop/one_tile.h"
#include "backends/cpu/loop/tiling.h"
#include "backends/cpu/nodes/traits.h"

namespace foothill::backends::cpu {

// Where a view begins, in terms that hold for every launch.
struct Origin {
  static constexpr int32_t kWorkspace = -1;
  static constexpr int32_t kAbsolute = -2;

  int32_t base;  // an argument, or one of the above
  uint64_t offset;
};

// The memory of one launch.
struct Memory {
  const FoothillAddress* arguments;
  FoothillAddress workspace;  // aligned

  std::byte* at(const Origin& origin) const {
    const FoothillAddress base =
        origin.base >= 0 ? arguments[origin.base] : (origin.base == Origin::kWorkspace ? workspace : 0);
    return std::bit_cast<std::byte*>(base + origin.offset);
  }
};

// A compiled program, a routine, or a routine with a program for one input. The data of its views are only hints.
struct Step {
  // Returns the name of the path.
  const char* run(const Memory& memory, uint64_t scratchOffset) const;

  Program program;
  const Origin* programOrigins = nullptr;
  OneTile tile;
  const Tiling* tiling = nullptr;  // unless it is one tile

  const NodeTraits* routine = nullptr;
  const FoothillNode* node = nullptr;
  const View* views = nullptr;  // the node's inputs, and then its outputs
  const Origin* origins = nullptr;

 private:
  const char* runRoutine(const Memory& memory, uint64_t scratchOffset) const;
};

inline Job jobOf(const FoothillNode& node, const View* views, const Program& program, std::byte* scratch) {
  return {{{views, views + node.inputCount},
           {views + node.inputCount, views + node.inputCount + node.outputCount},
           {node.attributes, node.attributes + node.attributeCount}},
          program,
          scratch};
}

}  // namespace foothill::backends::cpu
