#pragma once

#include <foothill/backend.h>

#include "backends/cpu/loop/program.h"
#include "base/node_kinds.h"

namespace foothill::backends::cpu {

// A node that is not elementwise, with its values in memory. Inputs have any strides, and some output is not empty.
struct Job : NodeOperands<View> {
  // Computes the input `NodeTraits::fusedInput`, whose own view then has a dtype and a shape but no data. The program's
  // target is a placeholder of that dtype and shape.
  Program program;
  std::byte* scratch;  // as much as `scratchBytes` asked for, aligned to 64
};

// All that the scheduler knows about a kind of node. One that sets nothing is declined.
struct NodeTraits {
  enum class Role : uint8_t {
    kRoutine,  // a step of its own
    kFusable,  // each element comes from the same position of the inputs, so it runs in the loop of its reader
    kAlias,    // its input's memory, through other strides
    kStore,    // writes an argument
  };
  static constexpr int kNone = -1;
  static constexpr int kEvery = -2;

  Role role = Role::kRoutine;
  // Of a fusable node: an element takes about as long as moving this many bytes.
  int cost = 0;

  // The rest describe a routine. `run` returns the name of its path, a static string.
  const char* (*run)(const Job& job) = nullptr;
  // These two are asked when planning, so they may not follow or compare addresses. Null means always, and none.
  bool (*accepts)(const Job& job) = nullptr;
  uint64_t (*scratchBytes)(const Job& job) = nullptr;
  // Its outputs may have any strides under which no two elements meet. Otherwise they are dense.
  bool writesAnyView = false;
  // The input that may be the very same view as the first output. No other overlaps an output. With kEvery, any
  // input may be any output.
  int inPlaceInput = kNone;
  // The input that it takes as a program, so that elementwise producers need no memory.
  int fusedInput = kNone;
};

// Each is defined beside its routine.
namespace traits {
#define FOOTHILL_DECLARE_TRAITS(number, upper, camel, ...) extern const NodeTraits k##camel;
FOOTHILL_OPS(FOOTHILL_DECLARE_TRAITS)
#undef FOOTHILL_DECLARE_TRAITS
}  // namespace traits

inline const NodeTraits& traitsOf(int32_t op) {
#define FOOTHILL_LIST_TRAITS(number, upper, camel, ...) table[number] = &traits::k##camel;
  static constexpr auto kTable = [] {
    std::array<const NodeTraits*, kNodeLimit> table{};
    FOOTHILL_OPS(FOOTHILL_LIST_TRAITS)
    return table;
  }();
#undef FOOTHILL_LIST_TRAITS
  return *kTable[op];
}

}  // namespace foothill::backends::cpu
