#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace foothill::triton {

// The tokens of MLIR's text. Each function first passes over white space and comments, and refuses what it cannot read.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : text_(text) {}
  explicit Scanner(std::string&& text) = delete;

  bool atEnd();
  bool sees(std::string_view token);
  bool take(std::string_view token);
  void expect(std::string_view token);

  // Letters, digits and any of _ $ . - +
  std::string_view word();
  int64_t integer();
  std::string string();
  // Everything up to the first of `stops` that is outside all brackets and strings, or up to a bracket that closes.
  std::string_view upTo(std::string_view stops);
  std::string_view rest() const { return text_.substr(at_); }

  [[noreturn]] void expected(std::string_view what) const;

 private:
  std::string_view text_;
  size_t at_ = 0;
};

}  // namespace foothill::triton
