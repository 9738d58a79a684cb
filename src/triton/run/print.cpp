#include "triton/run/print.h"

#include <cstdio>

namespace foothill::triton {
namespace {

std::string indexText(const Extents& shape, int64_t place) {
  std::string text;
  for (size_t axis = shape.size(); axis-- > 0; place /= shape[axis]) {
    text.insert(0, format("{}{:{}}", axis > 0 ? ", " : "", place % shape[axis], format("{}", shape[axis] - 1).size()));
  }
  return text;
}

std::string elementText(const service::Print& what, const void* elements, int64_t place) {
  if (what.element == Element::kF64) return format("{:f}", static_cast<const double*>(elements)[place]);
  const uint64_t bits = static_cast<const uint64_t*>(elements)[place];
  if (what.hexDigits > 0) return format("0x{:0{}x}", bits, what.hexDigits);
  return what.isSigned ? format("{}", static_cast<int64_t>(bits)) : format("{}", bits);
}

}  // namespace

void print(const service::Print& what, const std::string& prefix, std::span<const int, 3> program,
           const void* elements) {
  const std::string head = format("pid ({}, {}, {})", program[0], program[1], program[2]);
  std::string text = elements == nullptr ? format("{}{}\n", head, prefix) : "";
  for (int64_t place = 0; elements != nullptr && place < countOf(what.shape); ++place) {
    text += format("{} idx ({}){}{}\n", head, indexText(what.shape, place), prefix, elementText(what, elements, place));
  }
  std::fwrite(text.data(), 1, text.size(), stdout);
  std::fflush(stdout);
}

}  // namespace foothill::triton
