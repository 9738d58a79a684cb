#pragma once

#include <acl/acl_rt.h>

#include "triton/run/functions.h"
#include "triton/run/library.h"
#include "triton/wheel/arguments.h"

namespace foothill::triton {

// A kernel that is ready to run.
struct LoadedKernel {
  Program program;
  ArgumentLayout layout;
  Library library;
  std::vector<Routine> routines;  // by site
  // These last as long as the process, as faults and reports need.
  const char* name;
  std::vector<const char*> parameterNames;
};

// `binary` is what Foothill's ld.lld wrote.
std::shared_ptr<const LoadedKernel> loadKernel(std::string_view binary);

// Gives the stream a task that runs every program. `buffer` is the wheel's, with the arguments and the grid.
void launchKernel(const std::shared_ptr<const LoadedKernel>& kernel, uint32_t blocks, std::span<const std::byte> buffer,
                  aclrtStream stream);

}  // namespace foothill::triton
