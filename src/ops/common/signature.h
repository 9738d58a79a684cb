#pragma once

#include <string>

#include "base/function_ref.h"
#include "ops/common/parameters.h"
#include "ops/common/rules.h"

// An operator's parameters beside its rules, and the check of a call against them.
namespace foothill::ops {

struct Parameter {
  enum class Sort : uint8_t { kTensor, kTensors, kScalar, kScalars, kInts, kFloats, kBools, kText, kDType, kNumber };

  bool answersTo(uint32_t key) const { return std::find(names.begin(), names.end(), key) != names.end(); }

  const char* name;
  Sort sort;
  Names names;  // all by which a rule may mean it
};

struct Signature {
  std::span<const Parameter> parameters;
  const Rules* rules;
};

// Generated, in the order of operators.json.
extern const Signature* const kSignatures[];

// What a call gives for a parameter, whose sort tells the member.
union Argument {
  // NOLINTBEGIN(google-explicit-constructor)
  constexpr Argument(const void* resolved) : object(resolved) {}
  constexpr Argument(DType given) : dtype(given) {}
  constexpr Argument(double given) : number(given) {}
  // NOLINTEND(google-explicit-constructor)

  const void* object;
  DType dtype;
  double number;
};

// Refuses the call by the first rule that it breaks.
void checkRules(const Signature& signature, std::initializer_list<Argument> arguments, Chip chip);

// In the order of checking, with each `like` replaced by its list.
void forEachRule(const Rules& rules, Chip chip, FunctionRef<void(const Rule&)> visit);

// The part of the rule's message that says what was needed, such as "have rank 2 to 4".
std::string requirement(const Rule& rule, Chip chip);

}  // namespace foothill::ops
