#pragma once

#include <foothill/nodes.h>

#include <algorithm>
#include <array>
#include <bitset>
#include <cstdint>
#include <span>
#include <string_view>

// The lists of foothill/nodes.h, as names and as a table.
namespace foothill {

// node::Matmul::bias and so on: the place of each input, optional input and attribute among its sort.
namespace node {
#define FOOTHILL_ITEMS(...) __VA_ARGS__
#define FOOTHILL_NAMES(number, upper, camel, result, inputs, optionals, attributes) \
  struct camel {                                                                    \
    enum Input { FOOTHILL_ITEMS inputs };                                           \
    enum Optional { FOOTHILL_ITEMS optionals };                                     \
    enum Attribute { FOOTHILL_ITEMS attributes };                                   \
    friend constexpr FoothillOp opOf(Optional) { return FOOTHILL_OP_##upper; }      \
  };
FOOTHILL_OPS(FOOTHILL_NAMES)
#undef FOOTHILL_NAMES
#undef FOOTHILL_ITEMS
}  // namespace node

struct NodeKind {
  const char* name = "Unknown";  // such as "ViewCopy"
  uint8_t requiredInputs = 0;
  uint8_t optionalInputs = 0;
  bool endsInPresent = false;
  bool isComposite = false;
};

#define FOOTHILL_NUMBER(number, ...) number,
inline constexpr int kNodeLimit = FOOTHILL_OP_COUNT;

inline constexpr auto kNodeKinds = [] {
  const auto count = [](std::string_view list) {
    return static_cast<uint8_t>(list == "()" ? 0 : std::count(list.begin(), list.end(), ',') + 1);
  };
  std::array<NodeKind, kNodeLimit> kinds;
#define FOOTHILL_KIND(number, upper, camel, result, inputs, optionals, attributes) \
  kinds[number] = {#camel, count(#inputs), count(#optionals), std::string_view(#attributes).ends_with("present)")};
  FOOTHILL_OPS(FOOTHILL_KIND)
#undef FOOTHILL_KIND
  for (const int number : {FOOTHILL_COMPOSITE_OPS(FOOTHILL_NUMBER)}) kinds[number].isComposite = true;
  return kinds;
}();
#undef FOOTHILL_NUMBER
static_assert(std::ranges::none_of(kNodeKinds,
                                   [](const NodeKind& kind) { return kind.name == std::string_view("Unknown"); }),
              "Two kinds of node share a number");

using NodeKinds = std::bitset<kNodeLimit>;

inline const char* opName(int32_t op) { return op >= 0 && op < kNodeLimit ? kNodeKinds[op].name : NodeKind().name; }

// A node with its values in memory, as a backend's routine sees it.
template <class Tensor>
struct NodeOperands {
  std::span<const Tensor> inputs;
  std::span<const Tensor> outputs;
  std::span<const int64_t> attributes;

  int axis(int attribute) const { return static_cast<int>(attributes[attribute]); }

  // Null if it is absent.
  template <class Optional>
  const Tensor* optional(Optional name) const {
    const NodeKind& kind = kNodeKinds[opOf(name)];
    const int place = name;
    const auto present = static_cast<uint64_t>(kind.endsInPresent ? attributes.back() : -1);
    if (place + 1 < kind.optionalInputs && (present >> place & 1) == 0) return nullptr;
    const size_t position = kind.requiredInputs + __builtin_popcountll(present & ((uint64_t{1} << place) - 1));
    return position < inputs.size() ? &inputs[position] : nullptr;
  }
};

}  // namespace foothill
