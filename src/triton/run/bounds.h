#pragma once

#include "base/function_ref.h"
#include "runtime/state/mistake.h"
#include "runtime/state/task.h"
#include "triton/run/kernel.h"

namespace foothill::triton {

// Checking mode's view of one thread's programs. It holds each access to the allocation behind the argument that the
// pointer came from, and notes the bytes that were touched, which no launch names beforehand.
class Bounds {
 public:
  struct Access {
    service::Access kind;
    int origin;  // the argument, or -1 for a pointer that was loaded or made from a number
    uint64_t address;
    uint64_t bytes;
  };

  Bounds(const LoadedKernel& kernel, const Arguments& arguments, const runtime::KernelTurn& turn)
      : kernel_(kernel), arguments_(arguments), turn_(turn), byOrigin_(arguments.values.size() + 1) {}

  // Where the bytes really are. Null if they were reported, and the launch must end. place() names the program and
  // line.
  void* reach(const Access& access, FunctionRef<std::string()> place);
  void tellTouches() const;

 private:
  // Addresses that may be used.
  struct Extent {
    uint64_t begin = 0;
    uint64_t end = 0;
    uint64_t real = 0;  // of `begin`

    bool holds(const Access& access) const {
      return access.address >= begin && access.address < end && access.bytes <= end - access.address;
    }
  };
  // The ends of stretches of bytes that do not touch, by their beginnings.
  using Stretches = std::map<uint64_t, uint64_t>;
  struct Origin {
    Extent extent;
    Stretches read;
    Stretches written;
  };

  std::optional<Extent> admit(const Access& access, FunctionRef<std::string()> place) const;
  std::string complaint(const Access& access, const Extent& extent) const;
  const char* nameOf(int origin) const { return origin < 0 ? "a computed pointer" : kernel_.parameterNames[origin]; }

  const LoadedKernel& kernel_;
  const Arguments& arguments_;
  const runtime::KernelTurn& turn_;
  std::vector<Origin> byOrigin_;  // from -1 on
};

}  // namespace foothill::triton
