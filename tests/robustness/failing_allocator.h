// This program's operator new and posix_memalign, which the library uses too. They can be told to fail.
#pragma once

#include <cstdint>

namespace foothill::test {

// While it lives, allocations on this thread succeed `allowed` times. The next fails, and so do all after it if
// `staysFull`.
class AllocationFailure {
 public:
  AllocationFailure(int allowed, bool staysFull);
  AllocationFailure(const AllocationFailure&) = delete;
  AllocationFailure& operator=(const AllocationFailure&) = delete;
  ~AllocationFailure();

  [[nodiscard]] bool happened() const { return happened_; }
  // Counts one allocation.
  bool refuses();

 private:
  int allowed_;
  bool staysFull_;
  bool happened_ = false;
};

// Blocks from operator new that have not been deleted, on any thread.
int64_t liveAllocations();

}  // namespace foothill::test
