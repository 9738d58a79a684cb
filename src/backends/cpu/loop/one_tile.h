#pragma once

#include "backends/cpu/loop/program.h"

namespace foothill::backends::cpu {

// The tiling of a program whose whole job is one tile, and so one call of each kernel, with no loops to order.
class OneTile {
 public:
  OneTile() = default;
  explicit OneTile(const Program& program);

  bool fits() const { return count_ > 0; }
  // Returns the name of the path.
  const char* run(const Program& program, const Origins& origins) const;

 private:
  int64_t count_ = 0;
  // A bit for each view that is a single element, and for each that is copied through scratch memory.
  uint32_t repeated_ = 0;
  uint32_t packed_ = 0;
};

}  // namespace foothill::backends::cpu
