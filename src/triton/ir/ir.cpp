#include "triton/ir/ir.h"

#include "triton/ir/scanner.h"

namespace foothill::triton {

int bytesOf(Element element) {
  constexpr int kBytes[] = {0, 1, 1, 2, 4, 8, 1, 1, 2, 2, 4, 8, 8};
  return kBytes[static_cast<int>(element)];
}

int64_t countOf(const Extents& shape) {
  int64_t count = 1;
  for (const int64_t extent : shape) {
    if (extent < 1 || extent > kMostElements / count) reject("a block must have from 1 to {} elements", kMostElements);
    count *= extent;
  }
  return count;
}

std::string describe(const Location& location) {
  return location.file.empty() ? "an unknown line" : format("{}:{}", location.file, location.line);
}

const std::string& Operation::raw(std::string_view attribute) const {
  const auto found = attributes.find(attribute);
  if (found == attributes.end()) reject("the attribute {} is missing", attribute);
  return found->second;
}

int64_t Operation::integer(std::string_view attribute) const {
  Scanner scanner(raw(attribute));
  return scanner.integer();
}

std::vector<int64_t> Operation::integers(std::string_view attribute) const {
  Scanner scanner(raw(attribute));
  scanner.expect("array<");
  scanner.word();
  std::vector<int64_t> numbers;
  while (scanner.take(numbers.empty() ? ":" : ",")) numbers.push_back(scanner.integer());
  return numbers;
}

std::string Operation::text(std::string_view attribute) const {
  Scanner scanner(raw(attribute));
  scanner.take("@");
  return scanner.sees("\"") ? scanner.string() : std::string(scanner.word());
}

}  // namespace foothill::triton
