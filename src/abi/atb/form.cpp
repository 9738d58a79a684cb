#include "abi/atb/form.h"

#include <cstring>

namespace foothill::abi::forms {

ops::Input Tensors::operator[](const char* name) const {
  static constexpr Operand kAbsent;
  const auto all = last(count_);
  const auto found = std::ranges::find_if(all, [&](ops::Input each) { return std::strcmp(each.name(), name) == 0; });
  return found != all.end() ? *found : kAbsent;
}

void requireZeros(const char* name, std::span<const uint8_t> reserved) {
  for (size_t place = 0; place < reserved.size(); ++place) {
    if (reserved[place] != 0) refuse("{}[{}] is {}, but must be 0", name, place, +reserved[place]);
  }
}

}  // namespace foothill::abi::forms
