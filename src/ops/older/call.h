#pragma once

#include "ops/common/parameters.h"
#include "ops/older/attributes.h"

namespace foothill::ops::older {

// What the definition of an operator that is called by name is given. Its tensors go by position. Wherever a shape is
// asked for, leading axes of extent 1 do not count.
struct Call {
  Input input(size_t place) const;
  bool has(size_t place) const { return place < inputs.size() && inputs[place]; }

  // F16, BF16 or F32, as F32.
  Value floats(size_t place) const;
  Value floats(size_t place, Dims shape) const;
  Value floatsOfRank(size_t place, int rank) const;
  Value optionalFloats(size_t place, Dims shape) const { return has(place) ? floats(place, shape) : Value(); }
  // Any integers or BOOL, as I64.
  Value integers(size_t place, Dims shape) const;
  Value number(size_t place) const { return floats(place, {}); }

  void give(size_t place, Value result) const;

  template <class T>
  T attribute(const char* name, const std::optional<T>& usual = {}) const {
    return attributeIn(attributes, name, usual);
  }
  bool flag(const char* name, bool usual = false) const;
  int64_t integer(const char* name, int64_t least, int64_t most, std::optional<int64_t> usual = {}) const;
  // A list of that many.
  Integers extents(const char* name, size_t count, int64_t least = 1) const;
  std::vector<float> factors(const char* name, size_t count, float usual) const;
  // The place of the attribute among `choices`, of which the first is the usual one.
  int choice(const char* name, std::initializer_list<std::string_view> choices) const;

  Graph& g;
  std::span<const Operand> inputs;
  std::span<const Operand> outputs;
  const Attributes& attributes;
  // For random operators, how many such calls came before. Their seeds stay the same from call to call.
  int64_t draw;
};

using Definition = void(const Call& call);

}  // namespace foothill::ops::older
