#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Ascend C compiles to machine code for a chip. Programs load it when they start, whether or not they will launch it,
// so a binary loads as the list of its kernels, and it is a launch that is served or refused.
namespace foothill::ascend_c {

struct Kernel {
  std::string name;               // as in its source
  std::optional<uint64_t> entry;  // the number that the compiler gave it
  bool isTested = false;          // its binary is one whose kernels and their arguments Foothill knows

  bool answersTo(std::string_view wanted) const;
};

// By the first bytes alone.
bool isChipBinary(std::string_view bytes);
std::vector<Kernel> kernelsIn(std::string_view binary);

}  // namespace foothill::ascend_c
