#pragma once

#include <foothill/backend.h>

#include <functional>
#include <string>
#include <vector>

namespace foothill::runtime {

// Which task of which stream a kernel runs as. A captured one has many.
struct KernelTurn {
  int32_t stream;
  uint64_t position;
};

// A user's kernel that was compiled for the host, with its arguments. It computes in the backend's memory.
struct CompiledKernel {
  std::vector<FoothillAddress> pointers;
  std::string details;                         // for the trace
  std::function<void(const KernelTurn&)> run;  // what it throws becomes the stream's fault
};

// Rows of bytes that a kernel turned out to use.
struct KernelTouch {
  const char* name;
  FoothillAddress address;
  uint64_t pitch;
  uint64_t width;
  uint64_t height;
  bool writes;
};

}  // namespace foothill::runtime
