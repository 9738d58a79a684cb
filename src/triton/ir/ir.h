#pragma once

#include <acl/acl_base.h>

#include <map>
#include <span>
#include <string>
#include <vector>

#include "base/error.h"

// A kernel in Triton's IR, as MLIR's generic form gives it. Nothing here knows what an operation means.
namespace foothill::triton {

template <class... Args>
[[noreturn]] void reject(FormatString<Args...> pattern, const Args&... arguments) {
  fail<Args...>(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, pattern, arguments...);
}

// Integers have no sign of their own, and `index` is kI64.
enum class Element { kOther, kI1, kI8, kI16, kI32, kI64, kE4M3, kE5M2, kF16, kBF16, kF32, kF64, kPointer };

inline bool isInteger(Element element) { return element >= Element::kI1 && element <= Element::kI64; }
inline bool isFloat(Element element) { return element >= Element::kE4M3 && element <= Element::kF64; }
int bytesOf(Element element);

// Empty for a scalar.
using Extents = std::vector<int64_t>;
inline constexpr int64_t kMostElements = int64_t{1} << 24;
int64_t countOf(const Extents& shape);

struct Type {
  Element element = Element::kOther;
  Element pointee = Element::kOther;
  Extents shape = {};
  bool isBlockPointer = false;  // then `shape` and `pointee` are the block's
  std::string text = {};
};

// The line of the user's Python. For a function of Triton's own library it is that of the call.
struct Location {
  std::string file;
  int64_t line = 0;
};
std::string describe(const Location& location);

// An index into Module::values.
using ValueId = size_t;

struct Operation;

struct Block {
  std::vector<ValueId> arguments;
  std::vector<Operation> operations;
};
using Region = std::vector<Block>;

struct Operation {
  std::string name;
  std::vector<ValueId> operands;
  std::vector<ValueId> results;
  std::vector<size_t> successors;
  std::map<std::string, std::string, std::less<>> attributes;  // each as its text
  std::vector<Region> regions;
  size_t location = 0;  // an index into Module::locations

  bool has(std::string_view attribute) const { return attributes.contains(attribute); }
  // These refuse an attribute that is absent or of another kind. `true` and `false` count as integers.
  const std::string& raw(std::string_view attribute) const;
  int64_t integer(std::string_view attribute) const;
  std::vector<int64_t> integers(std::string_view attribute) const;
  std::string text(std::string_view attribute) const;
};

struct Value {
  Type type;
  std::string name;  // in Python, for a function's argument
};

struct Module {
  Operation root;
  std::vector<Value> values;
  std::vector<Location> locations;
};

// Calls `visit` on the operation and on all within it, outer ones first.
template <class Visit>
void forEachWithin(const Operation& operation, const Visit& visit) {
  visit(operation);
  for (const Region& region : operation.regions) {
    for (const Block& block : region) {
      for (const Operation& inner : block.operations) forEachWithin(inner, visit);
    }
  }
}

}  // namespace foothill::triton
