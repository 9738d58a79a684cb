#pragma once

#include "triton/wheel/command.h"

// What the wheel keeps as a kernel's binary. It holds IR and no machine code, so it serves every processor, checked or
// not, and every later release.
namespace foothill::triton {

struct Binary {
  fs::path cache;     // Triton's, when the kernel was compiled
  std::string stage;  // a digest of the chip compiler's input, which tells apart two lowerings of one IR
  std::string ir;     // in MLIR's generic form
};

std::string packed(const Binary& binary);
// Refuses anything else, such as machine code for a chip.
Binary unpacked(std::string_view bytes);

// 32 hexadecimal digits, against accidents only.
std::string digestOf(std::string_view text);

}  // namespace foothill::triton
