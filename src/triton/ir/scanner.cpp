#include "triton/ir/scanner.h"

#include <algorithm>
#include <charconv>

#include "triton/ir/ir.h"

namespace foothill::triton {
namespace {

bool isAmong(char letter, std::string_view letters) { return letters.find(letter) != std::string_view::npos; }

bool isOfWord(char letter) {
  return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || isAmong(letter, "0123456789_$.-+");
}

}  // namespace

bool Scanner::atEnd() {
  while (true) {
    at_ = std::min(text_.find_first_not_of(" \t\r\n", at_), text_.size());
    if (!text_.substr(at_).starts_with("//")) return at_ == text_.size();
    at_ = text_.find('\n', at_);
  }
}

bool Scanner::sees(std::string_view token) { return !atEnd() && text_.substr(at_).starts_with(token); }

bool Scanner::take(std::string_view token) {
  if (!sees(token)) return false;
  at_ += token.size();
  return true;
}

void Scanner::expect(std::string_view token) {
  if (!take(token)) expected(token);
}

void Scanner::expected(std::string_view what) const {
  reject("the IR is malformed: expected {} before {}", what, quoted(text_.substr(at_, 40)));
}

std::string_view Scanner::word() {
  atEnd();
  const size_t begin = at_;
  while (at_ < text_.size() && isOfWord(text_[at_])) ++at_;
  if (at_ == begin) expected("a word");
  return text_.substr(begin, at_ - begin);
}

int64_t Scanner::integer() {
  if (take("true")) return 1;
  if (take("false")) return 0;
  int64_t number = 0;
  const auto [end, error] = std::from_chars(text_.data() + at_, text_.data() + text_.size(), number);
  if (error != std::errc()) expected("an integer");
  at_ = end - text_.data();
  return number;
}

std::string Scanner::string() {
  expect("\"");
  std::string content;
  while (at_ < text_.size() && text_[at_] != '"') {
    const std::string_view rest = text_.substr(at_, 3);
    unsigned char byte = 0;
    if (rest[0] != '\\') {
      content += text_[at_++];
    } else if (rest.size() == 3 && std::from_chars(rest.data() + 1, rest.data() + 3, byte, 16).ptr == rest.data() + 3) {
      content += static_cast<char>(byte);
      at_ += 3;
    } else if (rest.size() > 1) {
      content += rest[1] == 'n' ? '\n' : rest[1] == 't' ? '\t' : rest[1];
      at_ += 2;
    } else {
      ++at_;
    }
  }
  expect("\"");
  return content;
}

std::string_view Scanner::upTo(std::string_view stops) {
  atEnd();
  const size_t begin = at_;
  for (int64_t depth = 0; at_ < text_.size();) {
    const char letter = text_[at_];
    const bool closes = isAmong(letter, ")]}>");
    if (depth == 0 && (closes || isAmong(letter, stops))) break;
    if (letter == '"') {
      string();
    } else {
      depth += isAmong(letter, "([{<") ? 1 : closes ? -1 : 0;
      at_ += text_.substr(at_).starts_with("->") ? 2 : 1;
    }
  }
  return text_.substr(begin, at_ - begin);
}

}  // namespace foothill::triton
