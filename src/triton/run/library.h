#pragma once

#include <memory>

#include "triton/emit/host.h"
#include "triton/emit/program.h"
#include "triton/wheel/command.h"

namespace foothill::triton {

// A program's machine code, for this processor and for checking mode if that is on.
class Library {
 public:
  // Takes it from `folder`, or builds it and leaves it there.
  Library(const Program& program, const fs::path& folder);

  void (*entry)(FoothillHost*) = nullptr;

 private:
  bool open(const fs::path& path);

  std::shared_ptr<void> handle_;
};

}  // namespace foothill::triton
