#pragma once

#include <array>

#include "triton/emit/program.h"

namespace foothill::triton {

// What one launch is given.
struct Arguments {
  std::vector<uint64_t> values;  // each in the low bytes
  std::array<int32_t, 3> grid;

  int64_t programCount() const { return int64_t{grid[0]} * grid[1] * grid[2]; }
};

// Where the wheel's launcher puts a kernel's arguments and its grid. That is private to the wheel, so whatever does
// not add up is refused.
class ArgumentLayout {
 public:
  // `metadata` is the JSON that the wheel cached beside the kernel.
  ArgumentLayout(const Module& module, const Program& program, const std::string& metadata);

  Arguments read(std::span<const std::byte> buffer, uint32_t blocks) const;

 private:
  size_t reserve(size_t bytes);

  std::vector<std::pair<size_t, size_t>> places_;  // each argument's offset and size
  size_t grid_ = 0;
  size_t size_ = 0;
  bool capsBlocks_ = false;
  // The wheel may merge programs after the IR that was translated, and then divides the grid.
  std::array<int64_t, 3> merged_ = {1, 1, 1};
};

}  // namespace foothill::triton
