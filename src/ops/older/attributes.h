#pragma once

#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/error.h"

// The attributes of an operator that is called by name.
namespace foothill::ops::older {

using Integers = std::vector<int64_t>;
// Booleans and dtypes are integers here.
using Attribute = std::variant<int64_t, float, std::string, Integers, std::vector<float>, std::vector<Integers>>;
using Attributes = std::map<std::string, Attribute>;

template <class T>
T attributeIn(const Attributes& attributes, const char* name, const std::optional<T>& usual) {
  const auto found = attributes.find(name);
  if (found == attributes.end() && usual) return *usual;
  if (found != attributes.end() && std::holds_alternative<T>(found->second)) return std::get<T>(found->second);
  refuse("the attribute {} is missing, or of another type", name);
}

}  // namespace foothill::ops::older
