#pragma once

#include <map>

#include "kernels/cpu/matmul/matrix.h"
#include "runtime/state/task.h"

namespace foothill::ascend_c {

// The pointers of one run of a kernel. A launch does not tell their extents, so each access is held to the allocation
// behind its pointer, and noted for checking mode.
class Operands {
 public:
  struct Pointer {
    const char* name;
    FoothillAddress address;
    DType dtype;
  };
  // In elements.
  struct Rows {
    uint64_t first;
    int64_t count;
    int64_t width;
    int64_t pitch;
  };

  kernels::cpu::Matrix read(const Pointer& pointer, const Rows& rows) { return reach(pointer, rows, false); }
  kernels::cpu::Matrix write(const Pointer& pointer, const Rows& rows) { return reach(pointer, rows, true); }
  void tellTouches(const runtime::KernelTurn& turn) const;

 private:
  // From a pointer to the end of its allocation.
  struct Room {
    std::byte* real;
    uint64_t bytes;
  };

  kernels::cpu::Matrix reach(const Pointer& pointer, const Rows& rows, bool writes);
  Room roomOf(const Pointer& pointer);

  std::map<FoothillAddress, Room> rooms_;
  std::vector<runtime::KernelTouch> touches_;
};

}  // namespace foothill::ascend_c
