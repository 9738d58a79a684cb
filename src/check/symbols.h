#pragma once

#include <string>
#include <vector>

namespace foothill::check {

// A place in the program. Whatever is not known is empty or 0.
struct Frame {
  std::string function;
  std::string file;
  int line = 0;
  std::string binary = {};  // the program or library
  uint64_t offset = 0;      // as addr2line takes it
};
std::string describe(const Frame& frame);

// What a return address stands for, innermost first: one frame, and one more for each function that was inlined.
const std::vector<Frame>& framesAt(const void* returnAddress);
bool isInThisLibrary(const void* returnAddress);

}  // namespace foothill::check
