#pragma once

#include <acl/acl_base.h>

#include "backends/report.h"

namespace foothill::runtime {

// A task's failure, kept for a later synchronise. Keeping one needs no memory.
struct Fault {
  const char* call;
  FoothillStatus status;
  backends::Report report;
  bool timedOut = false;

  [[noreturn]] void raise() const;
  std::string text() const;
};

// Throws the runtime's status for a backend's failure.
void requireBackendOk(FoothillStatus status, const backends::Report& report);

}  // namespace foothill::runtime
