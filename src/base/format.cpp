// Header-only and hidden, so that no fmt symbol meets the copy that a host process may carry.
#define FMT_HEADER_ONLY
#include "base/format.h"

#include <fmt/format.h>

namespace foothill {

std::string formatErased(fmt::string_view pattern, fmt::format_args arguments) {
  return fmt::vformat(pattern, arguments);
}

std::string Quoted::operator()(std::string_view text) const {
  constexpr size_t kLongest = 1024;
  return fmt::format("{:?}{}", text.substr(0, kLongest), text.size() > kLongest ? "..." : "");
}

}  // namespace foothill
