#include "abi/atb/form.h"

#include <cstring>

namespace foothill::abi::forms {

ops::Input Tensors::operator[](const char* name) const {
  static constexpr Operand kAbsent;
  const auto all = std::span(operands_).first(count_);
  const auto found = std::ranges::find_if(all, [&](ops::Input each) { return std::strcmp(each.name(), name) == 0; });
  return found != all.end() ? *found : kAbsent;
}

const Lengths* Call::lengths(const char* name) const {
  const auto found =
      std::ranges::find_if(hostLengths, [&](const Lengths& each) { return std::strcmp(each.name, name) == 0; });
  return found != hostLengths.end() ? &*found : nullptr;
}

void Call::give(const char* output, Value result) const {
  if (ops::Output out = tensors[output]) g.store(reshape(result, out.shape()), out);
}

void refuseField(const char* name, int64_t value, std::span<const int64_t> served) {
  std::string choices;
  for (const int64_t choice : served) choices += format("{}{}", choices.empty() ? "" : " or ", choice);
  refuse("{} is {}, but with these parameters Foothill serves only {}", name, value, choices);
}

void requireZeros(const char* name, std::span<const uint8_t> reserved) {
  for (size_t place = 0; place < reserved.size(); ++place) {
    if (reserved[place] != 0) refuse("{}[{}] is {}, but must be 0", name, place, +reserved[place]);
  }
}

}  // namespace foothill::abi::forms
