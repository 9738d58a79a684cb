#include "backends/report.h"

#include <cstring>
#include <new>

namespace foothill::backends {

std::string_view messageOf(const FoothillReport& report) {
  return {report.message, strnlen(report.message, sizeof report.message)};
}

FoothillStatus explain(FoothillReport* report, FoothillStatus status, std::string_view message) noexcept {
  report->message[message.copy(report->message, sizeof report->message - 1)] = '\0';
  return status;
}

FoothillStatus explainCurrentException(FoothillReport* report) noexcept {
  try {
    throw;
  } catch (const Error& error) {
    const bool known = error.status().space == Status::Space::kBackend;
    return explain(report, known ? static_cast<FoothillStatus>(error.status().code) : FOOTHILL_FAILED, error.what());
  } catch (const std::bad_alloc&) {
    return explain(report, FOOTHILL_OUT_OF_MEMORY, "out of memory");
  } catch (const std::exception& error) {
    return explain(report, FOOTHILL_FAILED, error.what());
  } catch (...) {
    return explain(report, FOOTHILL_FAILED, "an exception of unknown type");
  }
}

}  // namespace foothill::backends
