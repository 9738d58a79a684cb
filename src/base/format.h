#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>
#include <utility>

namespace foothill {

// A type prints through `std::string describe(T)` if it has one. That keeps fmt's large headers in one source file.
template <class T>
decltype(auto) printable(const T& value) {
  if constexpr (requires { describe(value); }) {
    return describe(value);
  } else {
    return (value);
  }
}

template <class... Args>
using FormatString = fmt::format_string<decltype(printable(std::declval<const Args&>()))...>;

std::string formatErased(fmt::string_view pattern, fmt::format_args arguments);

// `format` and `quoted` are objects, so that a std::string argument cannot draw in std::format or std::quoted.
inline constexpr struct Format {
  template <class... Args>
  std::string operator()(FormatString<Args...> pattern, const Args&... arguments) const {
    return [&](const auto&... printed) {
      return formatErased(pattern, fmt::make_format_args(printed...));
    }(printable(arguments)...);
  }
} format;

// The caller's text in quotes, with control characters and invalid UTF-8 escaped, and cut short if it is very long.
inline constexpr struct Quoted { std::string operator()(std::string_view text) const; } quoted;

}  // namespace foothill
