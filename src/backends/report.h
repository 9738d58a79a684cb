#pragma once

#include <foothill/backend.h>

#include <string_view>

#include "base/error.h"

namespace foothill::backends {

// Safe even if a backend left out the NUL.
std::string_view messageOf(const FoothillReport& report);

// A report as the core passes it. The message is not cleared beyond its first byte: this is on every launch's path.
struct Report : FoothillReport {
  Report() {  // NOLINT(cppcoreguidelines-pro-type-member-init)
    path = nullptr;
    message[0] = '\0';
  }
  std::string_view text() const { return messageOf(*this); }
};

// Stores the message, cut to fit, and returns `status`.
FoothillStatus explain(FoothillReport* report, FoothillStatus status, std::string_view message) noexcept;

// Inside a catch block. An Error whose status is not a backend's gives FOOTHILL_FAILED.
FoothillStatus explainCurrentException(FoothillReport* report) noexcept;

// Keeps a built-in backend's exceptions, such as fail(FOOTHILL_FAULT, ...), from crossing the C table.
template <class Body>
FoothillStatus reported(FoothillReport* report, Body&& body) noexcept {
  try {
    body();
    return FOOTHILL_OK;
  } catch (...) {
    return explainCurrentException(report);
  }
}

}  // namespace foothill::backends
